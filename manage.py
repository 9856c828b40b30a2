#!/usr/bin/env python
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Python 3.11 or later is needed. Install it from python.org or your package manager.")

    from importlib.util import find_spec

    if find_spec("django") is None:
        sys.exit("The requirements are not installed here. Use scripts/run, or: pip install -r requirements.txt")

    from playground.operations.cli import main

    main()
