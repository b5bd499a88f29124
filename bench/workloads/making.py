"""What the scripts that make workloads share. Each is run as SCRIPT OUT PROTOC, and more arguments of its own."""

import random
import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

from files import Message, MessageClass, encoded, joined, message_class

OUT, PROTOC = map(Path, sys.argv[1:3])
HERE = Path(__file__).parent
R = random.Random()
WORDS = [
    "api",
    "web",
    "db",
    "cache",
    "queue",
    "search",
    "index",
    "auth",
    "billing",
    "kafka",
    "spark",
    "nginx",
    "redis",
    "ingest",
    "metrics",
    "gateway",
    "scheduler",
    "worker",
    "batch",
    "stream",
    "etl",
    "frontend",
    "backend",
    "recommender",
    "ads",
    "mail",
    "thumbnailer",
]

Generator: TypeAlias = Callable[[MessageClass], Iterator[Message]]


def protoc(*arguments: str) -> bytes:
    return subprocess.check_output([PROTOC, "--include_imports", "-o/dev/stdout", *arguments])


def workload(schemas: bytes, root: str, edit: Callable[[Message], None] | None = None) -> Callable[[Generator], None]:
    """Writes the messages of the decorated function under its name. NAME.edited has them after `edit`."""

    def write(generate: Generator) -> None:
        name = generate.__name__
        R.seed(name)
        messages = list(generate(message_class(schemas, root)))
        (OUT / f"{name}.desc").write_bytes(schemas)
        (OUT / f"{name}.type").write_text(root)
        (OUT / f"{name}.bin").write_bytes(joined(map(encoded, messages)))
        if edit:
            for message in messages:
                edit(message)
            (OUT / f"{name}.edited").write_bytes(joined(map(encoded, messages)))

    return write


def word() -> str:
    return R.choice(WORDS)


def uid() -> str:
    return str(uuid.UUID(int=R.getrandbits(128), version=4))


def chance(probability: float) -> bool:
    return R.random() < probability


def logint(fewest_bits: float, most_bits: float) -> int:
    """Log-uniform, so that varints have varied lengths."""
    return int(2 ** R.uniform(fewest_bits, most_bits))
