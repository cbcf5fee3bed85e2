import json

import pytest
from typer.testing import CliRunner

from rootdex.cli.app import build_app
from support.proxy import Answer, FaultyProxy
from support.servers import named
from support.strict import Strict


@pytest.fixture
def doctor(cluster, cluster_url, index_name):
    def run(rule):
        """The findings that are not ok, and the command's result."""
        with FaultyProxy(cluster_url, rule) as proxy:
            words = ["doctor", "--index", index_name, "--url", proxy.url, "--json"]
            result = CliRunner().invoke(build_app(), words)
        assert named(cluster, index_name) == []
        findings = json.loads(result.stdout)
        return {each["check"]: each for each in findings if each["outcome"] != "ok"}, result

    return run


def test_all_is_well_under_the_documented_limits_and_role(doctor, index_name):
    faults, result = doctor(Strict(index_name))
    assert (faults, result.exit_code) == ({}, 0)


def test_each_fault_is_named_with_its_remedy(doctor, index_name):
    strict = Strict(index_name, without="*/scroll/clear", taken=24 * 2**20)

    def rule(request):
        if len(request.body) > 2**21:
            return Answer(413, b"<h1>Request Entity Too Large</h1>")
        return strict(request)

    faults, result = doctor(rule)
    assert str(result.exception).startswith("3 of ")
    scroll, request, pipeline = (each["detail"] for each in faults.values())
    assert "Add indices:data/read/scroll/clear" in scroll
    assert "http.max_content_length" in request
    assert "ingest.pipeline.max_total_metadata_size" in pipeline


def test_what_depends_on_a_failed_check_is_skipped(doctor, index_name):
    faults, _ = doctor(Strict(index_name, without="indices:admin/create"))
    first, *rest = faults.values()
    assert "Add indices:admin/create" in first["detail"]
    assert {each["outcome"] for each in rest} == {"skipped"}
