"""A sharded dataset that Python's protobuf writes, and that says what the right answers are."""

import random
from pathlib import Path

import pytest
import wiretree
from support import PROTO, generated_class, write_delimited

# The empty one and the one with a single record are the hardest to tell from a lone message.
SHARD_SIZES = [3000, 0, 1, 2000]


@pytest.fixture(scope="session")
def schema():
    return wiretree.Schema("shop.Event", proto=[PROTO])


@pytest.fixture(scope="session")
def Event(schema):
    return generated_class(schema)


@pytest.fixture(scope="session")
def events(Event):
    rng = random.Random(16)
    return [random_event(Event, rng, id) for id in range(sum(SHARD_SIZES))]


@pytest.fixture(scope="session")
def shards(events, tmp_path_factory) -> Path:
    folder, start = tmp_path_factory.mktemp("shards"), 0
    for index, size in enumerate(SHARD_SIZES):
        write_delimited(folder / f"events-{index}.binpb", events[start : start + size])
        start += size
    (folder / "_SUCCESS").write_text("no record")
    return folder


def random_event(Event, rng, id):
    """Zeros are common, because an average that leaves them out is wrong. Times are whole microseconds, as Spark's are."""
    event = Event(id=id, kind=rng.choice([0, 1, 1, 7]), hash=rng.choice([0, rng.getrandbits(64)]))
    if rng.random() < 0.9:
        event.at.FromMicroseconds(rng.randrange(-(10**15), 2 * 10**15))
        event.took.FromMicroseconds(rng.randrange(-(10**7), 10**7))
    if rng.random() < 0.8:
        event.geo.country = rng.choice(["", "de", "日本"])
        event.geo.latitude = rng.randrange(-360, 360) / 4
    for _ in range(rng.randrange(4)):
        event.lines.add(item=rng.choice(["tea", ""]), count=rng.randrange(-2, 5))
    for key in rng.sample(["a", "b", ""], rng.randrange(3)):
        event.counts[key] = rng.randrange(3)
    if rng.random() < 0.5:
        event.rating = rng.choice([0, 3, 2**32 - 1])
    if rng.random() < 0.3:
        event.coupon.value = rng.choice(["", "SAVE"])
    match rng.randrange(4):
        case 0:
            event.card = rng.choice(["", "4111"])
        case 1:
            event.token = rng.randbytes(rng.randrange(20))
        case 2:
            event.cash.SetInParent()
    if rng.random() < 0.1:
        event.cause.cause.id = id
    return event
