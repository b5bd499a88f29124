"""The keyword arguments of each function. docs/python.md says what they mean."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from wiretree import _native


class EncodeOptions(TypedDict, total=False):
    allow_loss: bool
    allow_partial: bool
    max_depth: int


class DecodeOptions(EncodeOptions, total=False):
    columns: Sequence[str] | None
    keep_unknown_fields: bool
    time: Literal["ns", "us", "struct"]
    enums: Literal["names", "numbers"]
    binary_strings: bool
    recursion: int
    nested_examples: bool
    envelope: str | None


class LayoutOptions(TypedDict, total=False):
    format: str | None
    framing: str | None
    compression: str | None


class ReadOptions(DecodeOptions, LayoutOptions, total=False):
    max_size: int | None
    threads: int | None


class WriteOptions(EncodeOptions, LayoutOptions, total=False):
    pass


def settings(options: Mapping[str, object], allowed: type, *, for_spark: bool = False) -> _native.Settings:
    """Refuses the options of other functions, which would have no effect."""
    for name in options:
        if name not in allowed.__annotations__:
            raise TypeError(f"there is no option {name!r} here; there are {', '.join(sorted(allowed.__annotations__))}")
    if isinstance(options.get("columns"), str):
        raise TypeError("columns is a list of paths; put a single one in a list")
    return _native.Settings(**options, for_spark=for_spark)
