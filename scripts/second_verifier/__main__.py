"""Check a game's record and print the verdict as one JSON object.

The exit status is 0 for a sound, finished record, 1 for any other, and 2 if the file cannot be read.
"""

import argparse
import json
import sys
from pathlib import Path

# Run as a folder, Python puts the folder on the path, but the package is found from its parent.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

from second_verifier.record import verify  # noqa: E402


def main() -> int:
    parser = argparse.ArgumentParser(prog="second_verifier", description=__doc__)
    parser.add_argument("file", metavar="FILE", type=Path, help="the record")
    path = parser.parse_args().file
    try:
        with path.open("rb") as file:
            report = verify(file)
    except OSError as error:
        print(f"second_verifier: cannot read {path}: {error.strerror}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print(json.dumps(report))
    return 0 if report["verdict"] == "finished" else 1


if __name__ == "__main__":
    sys.exit(main())
