"""The options of the data source, which Spark gives as text."""

import json
import os
import re
import typing
from collections.abc import Mapping
from typing import Any

from wiretree._schema import Schema

DEFAULT_SPLIT_SIZE = "256m"

_OWN = {"path", "paths", "type", "proto", "include", "descriptor_set", "split_size"}


class SourceOptions:
    def __init__(self, options: Mapping[str, str], folder: str) -> None:
        """Relative paths start from `folder`."""
        self._options, self._folder = {name.lower(): text for name, text in options.items()}, folder

    def paths(self) -> list[str]:
        paths = json.loads(self._options.get("paths", "[]"))
        if "path" in self._options:
            paths.append(self._options["path"])
        if not paths:
            raise ValueError("the data source wiretree needs a path")
        return list(map(self._local, paths))

    def schema(self) -> Schema:
        if "type" not in self._options:
            raise ValueError("the data source wiretree needs the option 'type', the full name of the message")
        sources = {name: self._files(name) for name in ("proto", "include", "descriptor_set")}
        return Schema(self._options["type"], **sources)

    def split_size(self) -> int:
        text = self._options.get("split_size", DEFAULT_SPLIT_SIZE)
        size = re.fullmatch(r"([1-9]\d*) *(?:([kmgt])i?)?b?", text.strip().lower())
        if not size:
            raise ValueError(f"split_size is a number of bytes such as 1000000 or 128m, not {text!r}")
        return int(size[1]) << 10 * " kmgt".index(size[2] or " ")

    def keywords(self, allowed: type) -> Any:
        """The other options, as the dictionary of keyword arguments that `allowed` describes."""
        kinds = typing.get_type_hints(allowed)
        return {name: _parse(name, text, kinds.get(name)) for name, text in self._options.items() if name not in _OWN}

    def _files(self, name: str) -> list[str]:
        return list(map(self._local, _items(self._options.get(name, ""))))

    def _local(self, path: str) -> str:
        local = re.sub(r"^file:(//)?(?=/)", "", path)
        if re.match(r"[a-zA-Z][\w+.-]+:/", local):
            raise ValueError(f"{path} is not in the file system; mount it at the same path on every machine")
        return os.path.join(self._folder, os.path.expanduser(local))


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _parse(name: str, text: str, kind: object) -> object:
    if name == "columns":
        return _items(text)
    if kind is bool:
        if text.lower() not in ("true", "false"):
            raise ValueError(f"{name} is true or false, not {text!r}")
        return text.lower() == "true"
    if kind in (int, int | None):
        if not text.isdecimal():
            raise ValueError(f"{name} is a number, not {text!r}")
        return int(text)
    return text
