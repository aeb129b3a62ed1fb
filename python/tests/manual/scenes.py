"""The files that the examples name. Each function sets them up in the working directory."""

import hashlib
from pathlib import Path

from .pages import ROOT


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)


def listing(*names):
    lines = (f"{hashlib.sha256(Path(n).read_bytes()).hexdigest()}  {n}\n" for n in names)
    return "".join(lines).encode()


def for_every_page():
    for name in "big.iso", "tool-1.4.zip", "archive/a", "archive/b/c":
        write(name, name.encode())
    write("SHA256SUMS", listing("tool-1.4.zip"))
    Path(".local/bin").mkdir(parents=True)
    Path("crates").symlink_to(ROOT / "crates")
    for letter in "abcefghi":
        write(f"photos/{letter}.jpg", letter.encode())


def no_photos():
    Path("photos").rename("other photos")


def downloads():
    write("SHA256SUMS", listing("tool-1.4.zip") + b"5" * 64 + b"  tool-1.4.tar.gz\n")
    write("backup.tar", bytes(20 << 20))


def changed_photos():
    write("photos/a.jpg", b"retouched")
    Path("photos/2024").mkdir()
    Path("photos/b.jpg").rename("photos/2024/b.jpg")
    Path("photos/c.jpg").unlink()
    write("photos/d.jpg", b"d")


def bag():
    payload = [f"bag/data/{number}" for number in range(3)]
    for name in payload:
        write(name, name.encode())
    write("bag/bagit.txt", b"BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n")
    write("bag/manifest-sha256.txt", listing(*payload).replace(b"bag/", b""))
    tags = listing("bag/bagit.txt", "bag/manifest-sha256.txt")
    write("bag/tagmanifest-sha256.txt", tags.replace(b"bag/", b""))


# What happens before the first example under a heading.
SCENES = {
    ("docs/audit.md", "Audit"): changed_photos,
    ("docs/audit.md", "Check a BagIt bag"): bag,
    ("docs/python.md", "Hash files"): no_photos,
    ("docs/verify.md", "Verify a download"): downloads,
}
