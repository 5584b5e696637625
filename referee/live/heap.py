"""Keeping the memory of a long evening small on Linux. Other systems' allocators have no such settings."""

import ctypes
import platform

TRIM_THRESHOLD, MMAP_THRESHOLD, ARENA_MAX = -1, -3, -8  # as glibc's `mallopt` numbers them
LARGE_BYTES = 1_450_000  # just over a frame of 720p
GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Otherwise each thread keeps what it has freed for itself. Call it before they start."""
    _set(ARENA_MAX, 1)


def hand_back_large_blocks() -> None:
    """It costs time, and is worth it only beside the speech model, whose every run leaves 60 MB in scraps."""
    _set(MMAP_THRESHOLD, LARGE_BYTES)
    _set(TRIM_THRESHOLD, 3 * LARGE_BYTES)


def hand_back_gaps() -> None:
    """What is kept of each shot lies scattered over the heap, so the heap cannot shrink from its end."""
    if GLIBC:
        GLIBC.malloc_trim(ctypes.c_size_t(0))


def _set(setting: int, value: int) -> None:
    if GLIBC:
        GLIBC.mallopt(setting, value)
