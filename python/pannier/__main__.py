"""`python -m pannier`, and the `pannier` command that pip installs."""

import os
import sys
from pathlib import Path
from typing import NoReturn

_PACKAGES = (
    "pkg-config libglib2.0-dev libyajl-dev libcsv-dev libzip-dev libexpat1-dev libxlsxwriter-dev "
    "libjemalloc-dev"
)


def main() -> NoReturn:
    """Becomes the command, so that signals and the exit status are its own."""
    command = Path(__file__).parent / "bin" / "pannier"
    if not command.exists():
        sys.exit(
            "pannier: this package was built without the command; pannier.solve works in Python.\n"
            "The command needs Linux and its libraries. On Debian or Ubuntu, install them, then "
            "install pannier again with pip's --force-reinstall --no-cache-dir:\n"
            f"    apt install {_PACKAGES}"
        )
    os.execv(command, ["pannier", *sys.argv[1:]])


if __name__ == "__main__":
    main()
