"""The program that `make bundle` builds. With no arguments, as on a double click, it is `hivesight app`."""

import multiprocessing
import os
import sys

from hivesight.cli import app

if __name__ == "__main__":
    multiprocessing.freeze_support()
    if sys.platform == "linux":  # or the browser that it starts would load the bundle's libraries
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    clicked = len(sys.argv) == 1
    try:
        app(["app"] if clicked else None, prog_name="hivesight")
    except SystemExit as ending:
        if clicked and ending.code and sys.stdin and sys.stdin.isatty():
            input("Press Enter to close this window.")  # it would close before the message is read
        raise
