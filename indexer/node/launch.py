"""Starts Java directly: the stock scripts run three more JVMs first."""

import os
import shlex
import subprocess
from collections.abc import Mapping
from pathlib import Path

from rootdex.analysis.errors import RootdexError
from rootdex.analysis.runtime.files import replacing
from rootdex.indexer.node.account import hand_over, way_in
from rootdex.indexer.node.disk import LEAST_FREE_MB
from rootdex.indexer.node.installation import Installation

_JAVA_OPTIONS = (
    # A quarter of the machine's or container's memory, up to 2 GB. -Xmx overrides it.
    "-XX:InitialRAMPercentage=25",
    "-XX:MaxRAMPercentage=25",
    "-XX:ErgoHeapSizeLimit=2g",
    # G1's concurrent threads and write barriers cost too much on a few cores.
    "-XX:+UseParallelGC",
    # A young node spends a third of its time compiling. Less inlining shortens that.
    "-XX:FreqInlineSize=120",
    "-XX:InlineSmallCode=1000",
    "-XX:MaxInlineLevel=9",
    # Archives of one language hold the same long strings, and many small objects.
    "-XX:+UseStringDeduplication",
    "-XX:+UseCompactObjectHeaders",
    # Indexing waits on memory for a quarter of its time.
    "-XX:+UseTransparentHugePages",
    "-XX:+IgnoreUnrecognizedVMOptions",  # Java 21 and macOS each lack one of those two
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:-UsePerfData",
    "-Xss1m",
    "--enable-native-access=ALL-UNNAMED",
    "-Dfile.encoding=UTF-8",
    "-Dio.netty.noKeySetOptimization=true",
    "-Dio.netty.noUnsafe=true",
    "-Dio.netty.recycler.maxCapacityPerThread=0",
    "-Djava.awt.headless=true",
    "-Djna.nosys=true",
    "-Dlog4j.shutdownHookEnabled=false",
    "-Dlog4j2.disable.jmx=true",
    "-Dopensearch.bundled_jdk=false",
    "-Dopensearch.distribution.type=tar",
    "-Dorg.apache.lucene.store.MMapDirectory.sharedArenaMaxPermits=1",
)

_SETTINGS = {
    "cluster.name": "rootdex",
    "network.host": "127.0.0.1",
    # With no origin allowed, the node refuses whatever a browser sends for another site.
    "http.cors.enabled": "true",
    "transport.port": "0",
    "node.portsfile": "true",
    # The stock 95% would block writes on a 1 TB disk that has 50 GB free.
    "cluster.routing.allocation.disk.watermark.low": "500mb",
    "cluster.routing.allocation.disk.watermark.high": "300mb",
    "cluster.routing.allocation.disk.watermark.flood_stage": f"{LEAST_FREE_MB}mb",
    # It would keep the node out of service for a minute after space has been freed.
    "monitor.fs.health.enabled": "false",
    # Under the parallel collector, used heap is mostly garbage and would trip the breaker.
    "indices.breaker.total.use_real_memory": "false",
    "indices.memory.index_buffer_size": "20%",
}

_LOGGING = b"""\
appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = [%d{ISO8601}][%p][%c{1}] %m%n
rootLogger.level = warn
rootLogger.appenderRef.console.ref = console
"""


def launch(
    installation: Installation, folder: Path, log: Path, mark: str, settings: Mapping[str, str]
) -> "subprocess.Popen[bytes]":
    """Start a node that keeps its files in `folder` and has `mark` on its command line."""
    inside, prefix, account = way_in(folder)
    if "," in str(inside):
        raise RootdexError(
            f"OpenSearch would read {inside} as several folders. Set a ROOTDEX_HOME with no comma."
        )
    for name in ("config", "data", "logs", "tmp"):
        hand_over(folder / name)
    logging = folder / "config/log4j2.properties"
    with replacing(logging) as stream:
        stream.write(_LOGGING)
        os.fchmod(stream.fileno(), 0o644)

    defaults = _SETTINGS | {"path.data": f"{inside}/data", "path.logs": f"{inside}/logs"}
    if "discovery.seed_hosts" not in settings:
        defaults["discovery.type"] = "single-node"
    agent = installation.engine / "agent/opensearch-agent.jar"
    command = [
        str(installation.java),
        mark,
        *_JAVA_OPTIONS,
        f"-javaagent:{agent}" if agent.exists() else "-Djava.security.manager=allow",
        f"-Djava.io.tmpdir={inside}/tmp",
        f"-XX:ErrorFile={inside}/logs/crash.log",
        f"-Dopensearch.path.home={installation.engine}",
        f"-Dopensearch.path.conf={inside}/config",
        *shlex.split(os.environ.get("ROOTDEX_JAVA_OPTS", "")),
        "-cp",
        f"{installation.engine}/lib/*",
        "org.opensearch.bootstrap.OpenSearch",
        *(f"-E{name}={value}" for name, value in {**defaults, **settings}.items()),
    ]
    with log.open("wb") as output:
        os.fchmod(output.fileno(), 0o600)
        return subprocess.Popen(
            prefix + command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=installation.engine,
            # The caller's secrets stay out, and Java reads paths in the locale's encoding.
            env={"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C.UTF-8"},
            start_new_session=True,
            **account,
        )
