"""Fast hashes of bytes, files and columns, with hashlib's interface."""

from ._native import __version__

__all__ = [
    "__version__",
]
