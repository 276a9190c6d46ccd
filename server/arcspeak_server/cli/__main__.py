"""`python -m arcspeak_server.cli` is `arcspeak`."""

import sys

from arcspeak_server.cli import main

if __name__ == "__main__":
    sys.exit(main())
