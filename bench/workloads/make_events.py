"""The workload `events`, and shards of many more such messages."""

import math
from collections.abc import Iterator

from files import Message, MessageClass, encoded, joined, message_class
from making import HERE, OUT, R, chance, logint, protoc, uid, word, workload

SCHEMAS, TYPE = protoc(f"-I{HERE}", "events.proto"), "events.Event"
SHARDS = 10
SHARD_SIZE = 100_000_000


def random_events(cls: MessageClass, count: int) -> Iterator[Message]:
    for index in range(count):
        event = cls(id=R.getrandbits(63), kind=R.choice([0, 0, 0, 1, 2]), user=uid(), is_bot=chance(0.05))
        event.at.FromMicroseconds(1_790_000_000_000_000 + index * 5000 + R.randrange(5000))
        event.url = f"/{word()}/{word()}?page={logint(0, 8)}"
        if chance(0.9):
            event.geo.country = R.choice(["de", "fr", "in", "jp", "us"])
            event.geo.latitude, event.geo.longitude = R.uniform(-90, 90), R.uniform(-180, 180)
        for _ in range(R.choice([0, 0, 1, 2, 5])):
            event.lines.add(item=f"{word()}-{logint(0, 12)}", count=logint(0, 4), cents=logint(6, 18))
        event.tags.extend(word() for _ in range(R.randrange(4)))
        if chance(0.7):
            event.latency_millis = logint(0, 12)
        yield event


@workload(SCHEMAS, TYPE)
def events(cls: MessageClass) -> Iterator[Message]:
    return random_events(cls, 10_000)


# So many that Parquet's dictionaries overflow before a shard repeats them.
stream = joined(map(encoded, random_events(message_class(SCHEMAS, TYPE), 220_000)))
for shard in range(SHARDS):
    (OUT / f"events-{shard}.binpb").write_bytes(stream * math.ceil(SHARD_SIZE / len(stream)))
