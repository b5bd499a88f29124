"""What Python's protobuf makes of the workload STEM.bin, STEM.desc and STEM.type: reference.py TASK STEM

validate       fails unless every message parses and is complete
json, sum      prints each message as ProtoJSON, or the checksum of its fields, as length-delimited records
check-KIND     fails unless the records on standard input mean the same as those expected
"""

import json
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from files import Message, MessageClass, encoded, joined, message_class, split
from google.protobuf import json_format
from google.protobuf.message import DecodeError

TASK, STEM = sys.argv[1:]
NAME = Path(STEM).name


def read(extension: str) -> bytes:
    return Path(f"{STEM}.{extension}").read_bytes()


def load_class() -> MessageClass:
    name = read("type").decode()
    try:
        return message_class(read("desc"), name)
    except KeyError:
        sys.exit(f"{NAME}.desc has no message {name}, which {NAME}.type names")
    except (DecodeError, TypeError) as error:
        sys.exit(f"{NAME}.desc is not a descriptor set with all imports, as protoc --include_imports writes: {error}")


CLASS = load_class()
POOL = CLASS.DESCRIPTOR.file.pool


def validate() -> None:
    try:
        records = split(read("bin"))
    except ValueError as error:
        sys.exit(f"{NAME}.bin: {error}")
    if not any(records):
        sys.exit(f"{NAME}.bin has no message with a field")
    for index, record in enumerate(records):
        try:
            missing = CLASS.FromString(record).FindInitializationErrors()
        except DecodeError as error:
            sys.exit(f"{NAME}.bin: message {index}: {error}")
        if missing:
            sys.exit(f"{NAME}.bin: message {index} lacks the required field {missing[0]}")


def checksum(message: Message) -> int:
    """What harness/src/summand.rs adds up."""
    total = 1
    for field, value in message.ListFields():
        if field.message_type and field.message_type.GetOptions().map_entry:
            key_field, value_field = field.message_type.fields
            total += sum(summand(key_field, k) + summand(value_field, v) for k, v in value.items())
        else:
            total += sum(summand(field, v) for v in (value if field.is_repeated else [value]))
    return total % 2**64


def summand(field: Any, value: Any) -> int:
    if field.message_type:
        return checksum(value)
    if isinstance(value, float):
        return int.from_bytes(struct.pack("<f" if field.type == field.TYPE_FLOAT else "<d", value), "little")
    if isinstance(value, str):
        value = value.encode()
    return len(value) + sum(value[-1:]) if isinstance(value, bytes) else int(value)


def as_json(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(message, descriptor_pool=POOL)


def print_each(record: Callable[[Message], bytes]) -> None:
    sys.stdout.buffer.write(joined(record(CLASS.FromString(binary)) for binary in split(read("bin"))))


def same_message(output: bytes, expected: bytes) -> bool:
    """Libraries order fields and map entries differently."""
    return encoded(CLASS.FromString(output)) == encoded(CLASS.FromString(expected))


def same_but_for_json(output: bytes, expected: bytes) -> bool:
    """JSON has no unknown fields, and one NaN."""
    return same_message(output, expected) or as_json(CLASS.FromString(output)) == as_json(CLASS.FromString(expected))


def same_json(output: bytes, expected: bytes) -> bool:
    """Libraries also spell floats differently. The first test is many times as quick as the second."""

    def parse(text: bytes) -> bytes:
        return encoded(json_format.Parse(text, CLASS(), descriptor_pool=POOL))

    return json.loads(output) == json.loads(expected) or parse(output) == parse(expected)


def check(extension: str, same: Callable[[bytes, bytes], bool]) -> None:
    outputs, expectations = split(sys.stdin.buffer.read()), split(read(extension))
    if len(outputs) != len(expectations):
        sys.exit(f"{len(outputs)} outputs for {len(expectations)} messages")
    for index, (output, expected) in enumerate(zip(outputs, expectations, strict=True)):
        if output != expected and not same(output, expected):
            sys.exit(f"the output for message {index} is wrong")


TASKS: dict[str, Callable[[], None]] = {
    "validate": validate,
    "json": lambda: print_each(lambda m: json.dumps(as_json(m), separators=(",", ":"), ensure_ascii=False).encode()),
    "sum": lambda: print_each(lambda m: checksum(m).to_bytes(8, "little")),
    "check-sum": lambda: check("sum", bytes.__eq__),
    "check-bin": lambda: check("bin", same_message),
    "check-edited": lambda: check("edited", same_message),
    "check-json": lambda: check("json", same_json),
    "check-from-json": lambda: check("bin", same_but_for_json),
}
TASKS[TASK]()
