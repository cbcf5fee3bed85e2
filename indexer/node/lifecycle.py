"""Finds, starts and stops the node of one home. Only starting imports the heavy modules."""

import os
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import orjson
import platformdirs
import psutil

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.runtime.files import replacing
from rootdex.indexer.node.account import (
    SYSTEM_HOME,
    is_root,
    make_passable,
    node_account,
    require_own,
)
from rootdex.indexer.node.address import USUAL_ADDRESS, choose_address
from rootdex.indexer.node.disk import disk_shortage
from rootdex.indexer.node.logs import heap_failure, set_aside
from rootdex.indexer.progress import Progress

DEFAULT_VERSION = "3.5.0"
_STOP_SECONDS = 60


@dataclass(frozen=True)
class NodeStatus:
    url: str
    pid: int
    version: str


@dataclass(frozen=True)
class _Record:
    """What a home remembers. The address, port and version outlast a stop."""

    pid: int = 0
    port: int = 0
    version: str = ""
    ready: bool = False
    address: str = USUAL_ADDRESS


class Node:
    """The node under `home`, or else under ROOTDEX_HOME.

    `settings` are OpenSearch's own and apply from the next start. With `discovery.seed_hosts`
    among them the node joins others; start those at the same time, each from its own thread.
    """

    def __init__(
        self,
        home: Path | None = None,
        *,
        version: str | None = None,
        settings: Mapping[str, str] | None = None,
    ) -> None:
        if os.name != "posix":
            raise RootdexError("The embedded node needs Linux or macOS. Use WSL, or give --url.")
        usual = SYSTEM_HOME if is_root() else platformdirs.user_data_path("rootdex")
        self.home = Path(home or os.environ.get("ROOTDEX_HOME") or usual).expanduser().resolve()
        self.log = self.home / "node.log"
        self._version = version or os.environ.get("ROOTDEX_OPENSEARCH_VERSION")
        self._settings = dict(settings or {})
        self._mark = f"-Drootdex.home={self.home}"

    def status(self) -> NodeStatus | None:
        """The running node, or None where it is stopped or still starting."""
        record = self._read()
        return _status(record) if record.ready and self._is_ours(record.pid) else None

    def last_url(self) -> str | None:
        """Where the node listens, or last did. Quick enough to ask before every request."""
        record = self._read()
        return _status(record).url if record.ready else None

    def crash(self) -> str | None:
        """Cause and remedy, if the node has ended by itself for a known reason."""
        record = self._read()
        return heap_failure(self.log) if record.ready and not self._is_ours(record.pid) else None

    def disk_shortage(self) -> str | None:
        return disk_shortage(self.home / "node")

    def start(self, progress: Progress | None = None) -> NodeStatus:
        """The running node, after installing and starting it where needed."""
        status = self.status()
        if status is None:
            with self._locked():
                status = self.status() or self._start(progress or Progress())
        if self._version and self._version != status.version:
            raise RootdexError(
                f"The node in {self.home} runs OpenSearch {status.version}, not {self._version}. "
                "Use another ROOTDEX_HOME, or unset ROOTDEX_OPENSEARCH_VERSION."
            )
        return status

    def stop(self) -> bool:
        """End the node and keep its data. False if it was not running."""
        if not self.home.is_dir():
            return False
        with self._locked():
            pid = self._find()
            if pid is None:
                return False
            self._write(replace(self._read(), ready=False))
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(pid)
                process.terminate()
                deadline = time.monotonic() + _STOP_SECONDS
                # psutil's own wait never ends in a container where nothing reaps orphans.
                while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                    if time.monotonic() > deadline:
                        process.kill()
                    time.sleep(0.05)
            return True

    def _start(self, progress: Progress) -> NodeStatus:
        from rootdex.indexer.node.installation import install
        from rootdex.indexer.node.launch import launch
        from rootdex.indexer.node.readiness import wait_until_ready

        record = self._read()
        folder = self.home / "node"
        ports_file = folder / "logs/http.ports"
        # A command that was interrupted while waiting leaves its node starting.
        pid = self._find()
        version = record.version or DEFAULT_VERSION
        child = None
        if pid is None:
            version = self._version_to_start(record.version if record.port else "")
            installation = install(version, progress)
            ports_file.unlink(missing_ok=True)
            # The same port as last time lets running jobs carry on after a restart.
            ports = f"{record.port}-{min(record.port + 100, 65535)}" if record.port else "0"
            address = choose_address(record.address)
            settings = {"http.host": address, "http.port": ports} | self._settings
            if failure := heap_failure(set_aside(self.log)):
                progress.note(f"{failure} Starting it again.")
            child = launch(installation, folder, self.log, self._mark, settings)
            threading.Thread(target=child.wait, daemon=True).start()
            pid = child.pid
            self._write(_Record(pid, record.port, version, address=address))

        def is_alive() -> bool:
            return child.returncode is None if child else self._is_ours(pid)

        with progress.task("Starting OpenSearch"):
            address, port = wait_until_ready(is_alive, ports_file, self.log)
        record = _Record(pid, port, version, True, address)
        self._write(record)
        return _status(record)

    def _version_to_start(self, last: str) -> str:
        # OpenSearch upgrades its files for good, so a home changes version only when asked to.
        if last and self._version and self._version.split(".")[0] < last.split(".")[0]:
            raise RootdexError(
                f"{self.home} holds data of OpenSearch {last}, which {self._version} cannot "
                "read. Use another ROOTDEX_HOME, or unset ROOTDEX_OPENSEARCH_VERSION."
            )
        return self._version or last or DEFAULT_VERSION

    def _is_ours(self, pid: int) -> bool:
        """A pid alone proves nothing: the system hands it out again."""
        try:
            process = psutil.Process(pid)
            owners = (os.geteuid(), node_account()[0])
            return self._mark in process.cmdline() and process.uids().real in owners
        except psutil.Error:
            return False

    def _find(self) -> int | None:
        return next(filter(self._is_ours, psutil.pids()), None)

    def _read(self) -> _Record:
        try:
            return _Record(**orjson.loads((self.home / "node.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return _Record()

    def _write(self, record: _Record) -> None:
        with replacing(self.home / "node.json") as stream:
            stream.write(orjson.dumps(asdict(record)))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        try:
            require_own(self.home / "node/data")
            make_passable(self.home)
            with FileLock(self.home / "node.lock"):
                yield
        except OSError as error:
            raise RootdexError(
                f"The embedded node cannot use {error.filename or self.home}: {error.strerror}. "
                "Set ROOTDEX_HOME and ROOTDEX_CACHE to folders that you can write."
            ) from error


def _status(record: _Record) -> NodeStatus:
    return NodeStatus(f"http://{record.address}:{record.port}", record.pid, record.version)
