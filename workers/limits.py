"""The limits on a task's time and memory, and the words for a process that died on a page."""

import resource
import sys

import cv2
from billiard.exceptions import TimeLimitExceeded
from threadpoolctl import threadpool_limits

from stampwise.settings import PREFIX, Settings
from stampwise.store.leases import MAX_STARTS


def use_one_thread() -> None:
    """There are as many worker processes as cores, so further threads would only spin."""
    cv2.setNumThreads(1)
    threadpool_limits(1)


def confine_process(settings: Settings) -> None:
    """An allocation past the limit then fails."""
    use_one_thread()
    if sys.platform == "linux":  # macOS does not enforce the limit
        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        limit = settings.memory_mb * 2**20
        if ceiling == resource.RLIM_INFINITY or limit < ceiling:
            resource.setrlimit(resource.RLIMIT_DATA, (limit, ceiling))


def is_out_of_memory(error: Exception) -> bool:
    if isinstance(error, cv2.error) and error.code == cv2.Error.StsNoMem:
        return True
    # onnxruntime and C++ have no type of their own for it.
    return isinstance(error, MemoryError) or any(words in str(error) for words in ("bad_alloc", "Failed to allocate"))


def cause_of_death(error: BaseException, settings: Settings) -> str:
    if isinstance(error, MemoryError):
        return f"reading this page needs more than {settings.memory_mb:,} MiB, the limit set by {PREFIX}MEMORY_MB"
    if isinstance(error, TimeLimitExceeded):
        return f"reading this page takes more than {settings.lease_seconds:,} s, the limit set by {PREFIX}LEASE_SECONDS"
    return f"the process that read this page crashed or was killed, {MAX_STARTS} times over"
