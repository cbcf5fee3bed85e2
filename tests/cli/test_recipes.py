import os
import re
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from rootdex.indexer import Archive
from support.archives import sample_archive, samples

PAGE = Path(__file__).parents[2] / "docs" / "recipes.md"


def test_the_recipes_run(cluster, cluster_url, index_name, tmp_path):
    def run(script):
        # One cluster stands for both, so the archive moves to another name.
        script = script.replace('news --url "$NEW_URL"', f'{index_name}-moved --url "$NEW_URL"')
        script = script.replace("--index news", f"--index {index_name}")
        defined = f'rootdex() {{ "{sys.executable}" -m rootdex.cli "$@"; }}\n'
        variables = os.environ | {"ROOTDEX_URL": cluster_url, "NEW_URL": cluster_url}
        command = ["sh", "-ec", defined + script]
        return subprocess.check_output(
            command, cwd=tmp_path, env=variables, stdin=subprocess.DEVNULL, text=True
        )

    feed, nightly, move, removal = re.findall(
        r"```sh\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL
    )
    sample_archive(index_name, cluster).delete(["tr-001"])
    (tmp_path / "inbox").mkdir()
    assert "Indexed 0 articles" in run(feed)
    shutil.copy(files("rootdex.indexer") / "samples" / "tr.jsonl", tmp_path / "inbox")
    assert "Held back 1 that were deleted" in run(feed)
    assert "Held-out accuracy" in run(nightly) and list(tmp_path.glob("news-?.backup"))
    assert f"{len(samples()) - 1} articles in tr" in run(move)
    run(removal)
    assert not cluster.exists(index_name)
    assert Archive(f"{index_name}-moved", cluster).search("öğrenci")["total"] > 0
