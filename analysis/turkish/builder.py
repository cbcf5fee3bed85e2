"""The process that compiles the tables and writes them to standard output."""

import gc
import os
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec, module_from_spec


def main() -> None:
    gc.disable()
    # An empty package in zeyrek's place spares the import of its analyzer, and with it NLTK.
    if spec := find_spec("zeyrek"):
        sys.modules["zeyrek"] = module_from_spec(spec)
    from rootdex.analysis.turkish.automaton import to_bytes
    from rootdex.analysis.turkish.build import build

    with redirect_stdout(sys.stderr):  # zeyrek prints remarks on its dictionary.
        tables = build()
    sys.stdout.buffer.write(to_bytes(tables))
    sys.stdout.flush()
    os._exit(0)  # Freeing millions of objects one by one would only keep the parent waiting.


if __name__ == "__main__":
    main()
