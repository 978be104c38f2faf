"""Refuse work that cannot fit, before the operating system kills it."""

import re
from contextlib import suppress
from pathlib import Path

from sufscan.runtime.errors import SufscanError

_ALWAYS_FITS = 1 << 26


def available_bytes() -> int | None:
    """Free memory within any container limit, or None where the system does not say."""
    limits = []
    with suppress(OSError, IndexError):
        kibibytes = re.findall(r"MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text())[0]
        limits.append(int(kibibytes) * 1024)
    with suppress(OSError, ValueError, IndexError):  # "max" means no limit
        group = Path("/sys/fs/cgroup")
        in_use = re.findall(r"^anon (\d+)", (group / "memory.stat").read_text(), re.MULTILINE)[0]
        limits.append(int((group / "memory.max").read_text()) - int(in_use))
    return min(limits, default=None)


def require_memory(needed: float, task: str, way_out: str) -> None:
    """Raise unless `needed` more bytes are available."""
    if (
        needed > _ALWAYS_FITS
        and (available := available_bytes()) is not None
        and needed > available
    ):
        raise SufscanError(
            f"{task} needs about {needed / 2**30:,.1f} GiB of memory and "
            f"{available / 2**30:,.1f} GiB is available; {way_out}"
        )
