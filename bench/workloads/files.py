"""A workload's files: NAME.bin has length-delimited messages, NAME.desc their descriptor set and NAME.type their type."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

# Classes that are made at run time have no static type.
Message: TypeAlias = Any
MessageClass: TypeAlias = Any


def message_class(descriptor_set: bytes, name: str) -> MessageClass:
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(descriptor_set).file:
        pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(name))


def encoded(message: Message) -> bytes:
    return bytes(message.SerializeToString(deterministic=True))


def joined(records: Iterable[bytes]) -> bytes:
    stream = bytearray()
    for record in records:
        length = len(record)
        while length > 127:
            stream.append(length & 127 | 128)
            length >>= 7
        stream.append(length)
        stream += record
    return bytes(stream)


def split(stream: bytes) -> list[bytes]:
    records: list[bytes] = []
    at = 0
    while at < len(stream):
        start, length = at, 0
        while at < min(start + 5, len(stream)) and stream[at] > 127:
            at += 1
        for byte in reversed(stream[start : at + 1]):
            length = length << 7 | byte & 127
        at += 1 + length
        if at > len(stream):
            raise ValueError(f"message {len(records)}, at byte {start}, is cut short or has no length before it")
        records.append(stream[at - length : at])
    return records
