import io
from pathlib import Path

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, proto

PROTO = Path(__file__).with_name("shop.proto")


def generated_class(schema):
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(schema.descriptor_set).file:
        pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(schema.name))


def write_delimited(path, messages):
    stream = io.BytesIO()
    for message in messages:
        proto.serialize_length_prefixed(message, stream)
    path.write_bytes(stream.getvalue())
    return path


def read_delimited(path, cls):
    stream = io.BytesIO(path.read_bytes())
    return list(iter(lambda: proto.parse_length_prefixed(cls, stream), None))


def read_tfrecord(path, cls):
    data, at, messages = path.read_bytes(), 0, []
    while at < len(data):
        size = int.from_bytes(data[at : at + 8], "little")
        messages.append(cls.FromString(data[at + 12 : at + 12 + size]))
        at += size + 16
    return messages


def parsed(column, cls):
    return [None if value is None else cls.FromString(value) for value in column.to_pylist()]


def sums(events):
    """What each engine must find, in this order."""
    ratings = [event.rating for event in events if event.HasField("rating")]
    return (
        len(events),
        sum(event.id for event in events),
        sum(event.hash for event in events),
        sum(ratings),
        len(ratings),
        sum(event.geo.latitude for event in events),
        sum(event.kind == 0 for event in events),
        sum(line.count for event in events for line in event.lines),
        sum(sum(event.counts.values()) for event in events),
        max(event.at.ToMicroseconds() for event in events),
    )
