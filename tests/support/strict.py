"""The proxy's strict mode: the documented limits of Elasticsearch and Amazon's service, and the
OpenSearch role of docs/clusters.md.

    with FaultyProxy(cluster_url, strict := Strict("news")) as proxy: ...

The refusals have those services' form. Which right a request needs is modelled on the security
plugin, which cannot be installed here.
"""

import json
import re
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote, urlsplit

from support.proxy import Answer

MIB = 2**20
ZONES = 3

# Method, path, then the cluster-level and the index-level action. `I` is an index or an alias.
_ACTIONS = [
    ("GET", "", "cluster:monitor/main", None),
    ("GET", "_cluster/health.*", "cluster:monitor/health", None),
    ("POST", "_cluster/allocation/explain", "cluster:monitor/allocation/explain", None),
    ("GET", "_nodes/.*/stats/.*", "cluster:monitor/nodes/stats", None),
    ("GET", "_nodes/.*", "cluster:monitor/nodes/info", None),
    ("GET", "_tasks", "cluster:monitor/tasks/lists", None),
    ("GET", "_tasks/.*", "cluster:monitor/task/get", None),
    ("POST", "_tasks/.*/_cancel", "cluster:admin/tasks/cancel", None),
    ("GET", "_ingest/pipeline/.*", "cluster:admin/ingest/pipeline/get", None),
    ("PUT", "_ingest/pipeline/.*", "cluster:admin/ingest/pipeline/put", None),
    ("DELETE", "_ingest/pipeline/.*", "cluster:admin/ingest/pipeline/delete", None),
    ("POST", "_search/scroll", "indices:data/read/scroll", None),
    ("DELETE", "_search/scroll", "indices:data/read/scroll/clear", None),
    ("POST", "_aliases", None, "indices:admin/aliases"),
    ("POST", "I/_bulk", "indices:data/write/bulk", "indices:data/write/bulk[s]"),
    ("POST", "I/_mget", "indices:data/read/mget", "indices:data/read/mget[shard]"),
    ("POST", "I/_msearch", "indices:data/read/msearch", "indices:data/read/search"),
    ("POST", "I/_mtermvectors", "indices:data/read/mtv", "indices:data/read/mtv[shard]"),
    ("GET|POST", "I/_(search|count)", None, "indices:data/read/search"),
    ("POST", "I/_update_by_query", None, "indices:data/write/update/byquery"),
    ("POST", "I/_delete_by_query", None, "indices:data/write/delete/byquery"),
    ("GET", "I/_settings.*", None, "indices:monitor/settings/get"),
    ("GET", "I/_stats.*", None, "indices:monitor/stats"),
    ("GET", "(I/)?_alias.*", None, "indices:admin/aliases/get"),
    ("GET", "I/_mapping", None, "indices:admin/mappings/get"),
    ("PUT", "I/_block/write", None, "indices:admin/block/add"),
    ("PUT|POST", "I/_clone/.*", None, "indices:admin/resize"),
    ("GET|HEAD", "I", None, "indices:admin/get"),
    ("PUT", "I", None, "indices:admin/create"),
    ("DELETE", "I", None, "indices:admin/delete"),
    (".*", "I/.*", None, "indices:other"),
    (".*", ".*", "cluster:other", None),
]
_GROUPS = {"indices_all": "indices:*"}


def documented_role(name):
    page = (Path(__file__).parents[2] / "docs" / "clusters.md").read_text("utf-8")
    text = re.search(r'```json\n(\{\s*"cluster_permissions".*?)```', page, re.DOTALL)[1]
    return json.loads(text.replace('"news', f'"{name}'))


class Strict:
    """A rule for FaultyProxy. `without` is a pattern of actions to take out of the role, and
    `taken` the bytes of other people's pipelines. `denied` lists the rights that were missed."""

    def __init__(self, name, without="", taken=0):
        self.role, self.without, self.taken = documented_role(name), without, taken
        self.pipelines = {}
        self.denied = []

    def __call__(self, request):
        path = unquote(urlsplit(request.target).path).strip("/")
        if len(request.body) > 10 * MIB:
            return Answer(413, {"Message": f"Request size exceeded {10 * MIB} bytes"})
        if action := self._missing_right(request, path):
            self.denied.append(action)
            reason = f"no permissions for [{action}] and User [name=rootdex, backend_roles=[]]"
            return _refusal(403, "security_exception", reason)
        if path.startswith("_ingest/pipeline/") and request.method != "GET":
            return self._pipeline(request, path)
        if "/_clone/" in path or (request.method == "PUT" and "/" not in path):
            return _unbalanced(request.json().get("settings", {}))
        return None

    def _missing_right(self, request, path):
        on_cluster, on_index = next(
            actions
            for methods, pattern, *actions in _ACTIONS
            if re.fullmatch(methods, request.method)
            and re.fullmatch(pattern.replace("I", "[^_/][^/]*"), path)
        )
        if on_cluster and not self._allows(self.role["cluster_permissions"], on_cluster):
            return on_cluster
        (grant,) = self.role["index_permissions"]
        if on_index and not (
            self._allows(grant["allowed_actions"], on_index)
            and all(_matches(name, grant["index_patterns"]) for name in _names(request, path))
        ):
            return on_index
        return None

    def _allows(self, granted, action):
        patterns = [_GROUPS.get(each, each) for each in granted]
        return _matches(action, patterns) and not fnmatchcase(action, self.without)

    def _pipeline(self, request, path):
        size = len(request.body)
        others = self.taken + sum(n for name, n in list(self.pipelines.items()) if name != path)
        if size > MIB:
            return _refusal(400, "illegal_argument_exception", "over [max_pipeline_size]")
        if size and others + size > 25 * MIB:
            return _refusal(400, "illegal_argument_exception", "over [max_total_metadata_size]")
        self.pipelines[path] = size
        return None


def _names(request, path):
    """Every index and alias that a request is about. One that names none is about all."""
    if path == "_aliases":
        steps = (step for action in request.json()["actions"] for step in action.values())
        return [step[key] for step in steps for key in ("index", "alias") if key in step]
    first, *rest = path.split("/")
    names = ["*"] if first.startswith("_") else first.split(",")
    if request.body and (rest[:1] == ["_clone"] or (request.method == "PUT" and not rest)):
        names += [*rest[1:], *request.json().get("aliases", ())]
    return names


def _matches(name, patterns):
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _unbalanced(settings):
    expanding = str(settings.get("auto_expand_replicas", "false"))
    most = settings.get("number_of_replicas", 1) if expanding == "false" else expanding[2:]
    if (int(most) + 1) % ZONES == 0:
        return None
    reason = f"expected total copies needs to be a multiple of total awareness attributes [{ZONES}]"
    return _refusal(400, "illegal_argument_exception", reason)


def _refusal(status, kind, reason):
    return Answer(status, {"error": {"type": kind, "reason": reason}, "status": status})
