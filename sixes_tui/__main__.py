"""`python -m sixes_tui` is the `sixes` command."""

import sys

from sixes_tui.cli import main

if __name__ == "__main__":
    sys.exit(main())
