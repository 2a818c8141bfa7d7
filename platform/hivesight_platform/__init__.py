"""All that differs between a computer and a browser: picture files, resampling, running a model, and threads.

`native` and `browser` have the same names. The rest of what runs in a browser uses numpy and plain Python alone.
"""

import sys

if sys.platform == "emscripten":
    from hivesight_platform import browser as _side
else:
    from hivesight_platform import native as _side

READS_PRINT, PICTURES, THREADS = _side.READS_PRINT, _side.PICTURES, _side.THREADS
decode, encode, halved, resized, warp = _side.decode, _side.encode, _side.halved, _side.resized, _side.warp
Session, in_parallel = _side.Session, _side.in_parallel
