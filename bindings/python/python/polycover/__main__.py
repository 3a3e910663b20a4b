"""The `polycover` command."""

import os
import sys
import sysconfig

from . import _native


def main() -> int:
    # `bench` and `split` start the command again, which takes the installed script.
    program = sys.argv[0]
    if not os.access(program, os.X_OK):
        program = os.path.join(sysconfig.get_path("scripts"), "polycover")
    return _native.command(os.path.abspath(program), ["polycover", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
