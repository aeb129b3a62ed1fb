"""The parts of hashlib's interface that are written in Python."""

import hashlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, overload

from ._native import Hash, algorithm_names, new

if TYPE_CHECKING:
    from hashlib import _BytesIOLike, _FileDigestFileObj

_AnyHash = TypeVar("_AnyHash")

algorithms_available: set[str] = set(algorithm_names())
algorithms_guaranteed: set[str] = set(algorithm_names())


@overload
def file_digest(fileobj: "_BytesIOLike | _FileDigestFileObj", digest: str, /) -> Hash: ...
@overload
def file_digest(
    fileobj: "_BytesIOLike | _FileDigestFileObj", digest: Callable[[], _AnyHash], /
) -> _AnyHash: ...
def file_digest(fileobj: Any, digest: Any, /) -> Any:
    """Hash a file that is open in binary mode. `digest` is a name or a constructor."""
    return hashlib.file_digest(fileobj, new(digest).copy if isinstance(digest, str) else digest)
