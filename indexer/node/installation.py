"""OpenSearch and Java from conda-forge, installed once and shared by every home."""

import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.runtime.files import cache_folder
from rootdex.indexer.node.account import SYSTEM_CACHE, is_reachable, make_passable
from rootdex.indexer.progress import Progress

# OpenSearch 2 needs the security manager, which Java 24 removed.
JAVA_VERSIONS = {"2.19.1": "21", "3.5.0": "25"}

# Nothing here uses these, and every start would load them.
_UNUSED_MODULES = (
    "ingest-geoip",
    "opensearch-dashboards",
    "systemd",
    "test-delayed-aggs",
    "transport-grpc",
)


@dataclass(frozen=True)
class Installation:
    prefix: Path

    @property
    def java(self) -> Path:
        return self.prefix / "lib/jvm/bin/java"

    @property
    def engine(self) -> Path:
        return self.prefix / "libexec/opensearch"


def install(version: str, progress: Progress) -> Installation:
    """The installation of `version`, downloaded if this is its first use."""
    if version not in JAVA_VERSIONS:
        raise RootdexError(
            f"There is no embedded OpenSearch {version}. Set ROOTDEX_OPENSEARCH_VERSION to "
            f"{' or '.join(JAVA_VERSIONS)}, or give another cluster with --url."
        )
    cache = cache_folder().resolve() if is_reachable(cache_folder()) else SYSTEM_CACHE
    installation = Installation(cache / f"opensearch-{version}")
    complete = installation.prefix / ".complete"
    if complete.exists() and installation.java.exists():
        return installation
    make_passable(cache)
    with FileLock(cache / "opensearch.lock"):
        if not (complete.exists() and installation.java.exists()):
            progress.note(f"Installing OpenSearch {version} in {installation.prefix}, once.")
            shutil.rmtree(installation.prefix, ignore_errors=True)
            _download(version, installation.prefix, progress)
            _prepare(installation)
            complete.touch()
    return installation


def _download(version: str, prefix: Path, progress: Progress) -> None:
    import rattler
    from rattler.install import InstallerReporter

    async def solve_and_install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"opensearch=={version}", f"openjdk={JAVA_VERSIONS[version]}"],
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        megabytes = sum(record.size or 0 for record in records) // 10**6
        with progress.task("Downloading OpenSearch and Java, MB", megabytes) as advance:
            received: dict[int, int] = {}

            class Reporter(InstallerReporter):
                def on_populate_cache_start(self, operation: int, package_name: str) -> int:
                    return operation

                def on_download_start(self, cache_entry: int) -> int:
                    return cache_entry

                def on_download_progress(
                    self, download_idx: int, progress: int, total: int | None
                ) -> None:
                    before = sum(received.values()) // 10**6
                    received[download_idx] = progress
                    advance(sum(received.values()) // 10**6 - before)

            # The protocol's empty methods are real defaults, not abstract ones.
            reporter = Reporter()  # type: ignore[abstract]
            await rattler.install(
                records, prefix, show_progress=False, execute_link_scripts=False, reporter=reporter
            )

    try:
        # A notebook already has an event loop on the calling thread.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, solve_and_install()).result()
    except Exception as error:  # rattler's errors share no base class
        raise RootdexError(
            f"Cannot install OpenSearch {version} from conda-forge: {error}. Check the network "
            f"and that {prefix.parent} has 1 GB free, or give another cluster with --url."
        ) from error


def _prepare(installation: Installation) -> None:
    for module in _UNUSED_MODULES:
        shutil.rmtree(installation.engine / "modules" / module, ignore_errors=True)
    # The node would create these, but it may not write here.
    for folder in ("plugins", "extensions"):
        (installation.engine / folder).mkdir(exist_ok=True)
    for path in (installation.prefix, *installation.prefix.rglob("*")):
        if not path.is_symlink():
            mode = path.stat().st_mode
            path.chmod(mode | (0o055 if mode & 0o100 else 0o044))
