"""`python -m pannier`, and the `pannier` command that pip installs."""

import os
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    """Becomes the command, so that signals and the exit status are its own."""
    command = Path(__file__).parent / "bin" / "pannier"
    if not command.exists():
        sys.exit(
            "pannier: this package was built without the command, which needs Linux with glibc "
            "and a wheel from scripts/wheel; pannier.solve works in Python"
        )
    os.execv(command, ["pannier", *sys.argv[1:]])


if __name__ == "__main__":
    main()
