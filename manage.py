#!/usr/bin/env python
from playground.operations.cli import main

if __name__ == "__main__":
    main()
