"""How much memory this process can still get.

Past a container's limit, or the machine's, Linux does not refuse an allocation: it kills the process that uses it.
"""

import math
import re
from contextlib import suppress
from pathlib import Path

_ROOT = Path("/")
# By version of control groups: where they lie, the line that names ours, and the files of the limit and the use.
_GROUPS = (
    ("sys/fs/cgroup", r"^0::/(.*)", "memory.max", "memory.current"),
    ("sys/fs/cgroup/memory", r"^\d+:memory:/(.*)", "memory.limit_in_bytes", "memory.usage_in_bytes"),
)


def _figure(file: Path, name: str) -> int:
    return max(map(int, re.findall(rf"^{name}:? +(\d+)", file.read_text(), re.MULTILINE)))


def available() -> float:
    """In bytes. It is infinite where the system does not say."""
    room = [math.inf]
    with suppress(OSError, ValueError):
        room.append(sum(_figure(_ROOT / "proc/meminfo", name) for name in ("MemAvailable", "SwapFree")) * 1024)
        for mount, line, limit, used in _GROUPS:
            for ours in map(Path, re.findall(line, (_ROOT / "proc/self/cgroup").read_text(), re.MULTILINE)):
                for group in (_ROOT / mount / each for each in (ours, *ours.parents)):
                    with suppress(OSError, ValueError):  # it has no limit
                        cached = _figure(group / "memory.stat", "(?:total_)?inactive_file")
                        room.append(int((group / limit).read_text()) - int((group / used).read_text()) + cached)
    return min(room)
