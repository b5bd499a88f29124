import pathlib
from typing import Any, Protocol

from wiretree import _native
from wiretree._error import Error
from wiretree._paths import Paths, listed


class GeneratedClass(Protocol):
    """A message class of Google's protobuf package."""

    @property
    def DESCRIPTOR(self) -> Any: ...


class Schema:
    """A message type, with all that it imports. It is pickled as bytes, so other processes need none of its files.

    `type` is a generated class or a full name. A name is looked for in `proto`, which are .proto files or folders of
    them, whose imports are in `include` or else beside them; and in `descriptor_set`, which is files or the bytes of one.
    With neither, it is one of the types that `wiretree types` lists, such as `tensorflow.Example`.
    """

    name: str
    descriptor_set: bytes
    """An encoded `FileDescriptorSet`."""

    def __init__(
        self,
        type: str | GeneratedClass,
        *,
        proto: Paths = (),
        include: Paths = (),
        descriptor_set: bytes | Paths = (),
    ) -> None:
        sets = [descriptor_set] if isinstance(descriptor_set, bytes) else list(map(_content, listed(descriptor_set)))
        if sources := listed(proto):
            sets.append(_compile(sources, listed(include)))
        if isinstance(type, str):
            self.name = type.removeprefix(".")
            sets = sets or [_native.built_in(self.name)]
        else:
            self.name = type.DESCRIPTOR.full_name
            sets.append(_descriptor_set_of(type.DESCRIPTOR.file))
        # Encoded messages merge when they are joined.
        self.__setstate__((self.name, b"".join(sets)))

    def __getstate__(self) -> tuple[str, bytes]:
        return self.name, self.descriptor_set

    def __setstate__(self, state: tuple[str, bytes]) -> None:
        self.name, self.descriptor_set = state
        self._type = _native.Type(*state)

    def __repr__(self) -> str:
        return f"wiretree.Schema({self.name!r})"


def native_type(schema: Schema) -> _native.Type:
    if not isinstance(schema, Schema):
        raise TypeError(f"expected a wiretree.Schema, not {type(schema).__name__}")
    return schema._type


def _content(path: str) -> bytes:
    return pathlib.Path(path).read_bytes()


def _compile(sources: list[str], include: list[str]) -> bytes:
    files, folders = [], []
    for source in map(pathlib.Path, sources):
        if source.is_dir():
            found = [file for file in sorted(source.rglob("*.proto")) if not _is_hidden(file.relative_to(source))]
            if not found:
                raise Error(f"there is no .proto file in {source}")
            files += found
            folders.append(source)
        else:
            files.append(source)
            folders += [] if include else [source.parent]
    return _native.compile(files, list(dict.fromkeys([*map(pathlib.Path, include), *folders])))


def _is_hidden(path: pathlib.Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def _descriptor_set_of(file: Any) -> bytes:
    # Whoever has a generated class has this package too.
    from google.protobuf.descriptor_pb2 import FileDescriptorSet

    found, pending = {}, [file]
    while pending:
        file = pending.pop()
        if file.name not in found:
            found[file.name] = file.serialized_pb
            pending += file.dependencies
    files = FileDescriptorSet()
    for encoded in found.values():
        files.file.add().ParseFromString(encoded)
    return files.SerializeToString()
