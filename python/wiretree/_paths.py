"""From what users name to the files that they mean."""

import errno
import glob
import os
from collections.abc import Iterable
from typing import TypeAlias

Path: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Path | Iterable[Path]


def listed(paths: Paths) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]


def is_hidden(name: str) -> bool:
    """As in Hadoop and Spark, whose folders hold markers, checksums and unfinished work under such names."""
    return name.startswith((".", "_"))


def files(paths: Paths) -> list[str]:
    """The absolute paths of files, of the matches of patterns, and of what is in folders, each in the order of names."""
    names = [os.path.expanduser(path) for path in listed(paths)]
    if not names:
        raise ValueError("no file is named")
    return [os.path.join(os.getcwd(), file) for name in names for file in _named_by(name)]


def _named_by(name: str) -> list[str]:
    matches = [name] if os.path.exists(name) else _matches(name)
    # A pattern such as `out/**` matches both a folder and its files.
    found = list(dict.fromkeys(file for match in matches for file in _at(match)))
    if not found:
        raise FileNotFoundError(errno.ENOENT, "No file matches", name)
    return found


def _matches(pattern: str) -> list[str]:
    """Like a dot, an underscore at the start of a name is matched only by a pattern that spells it."""
    spelled = sum(part.startswith("_") for part in pattern.split(os.sep))
    matches = sorted(glob.glob(pattern, recursive=True))
    return [match for match in matches if sum(part.startswith("_") for part in match.split(os.sep)) <= spelled]


def _at(path: str) -> list[str]:
    if os.path.isdir(path):
        names = sorted(name for name in os.listdir(path) if not is_hidden(name))
        return [file for name in names for file in _at(os.path.join(path, name))]
    if not os.path.isfile(path):
        # Records can be read any number of times, and a pipe would be empty the second time.
        raise OSError(errno.EINVAL, "Not a regular file", path)
    return [path]
