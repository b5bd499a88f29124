import pickle

import pytest
import wiretree
from google.protobuf import api_pb2
from support import PROTO, parsed


def test_every_source_gives_the_same_type(schema, Event, events, tmp_path):
    (tmp_path / "shop.desc").write_bytes(schema.descriptor_set)
    batch = wiretree.decode([event.SerializeToString() for event in events[:50]], schema)
    for other in [
        wiretree.Schema("shop.Event", proto=PROTO.parent),
        wiretree.Schema(".shop.Event", proto=str(PROTO)),
        wiretree.Schema("shop.Event", descriptor_set=tmp_path / "shop.desc"),
        wiretree.Schema("shop.Event", descriptor_set=schema.descriptor_set),
        wiretree.Schema(Event),
    ]:
        assert other.name == "shop.Event"
        assert parsed(wiretree.encode(batch, other), Event) == events[:50]


def test_a_pickled_schema_needs_no_file(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/b.proto").write_text('syntax = "proto3"; message B { int32 n = 1; }')
    (tmp_path / "a.proto").write_text('syntax = "proto3"; import "b.proto"; message A { B b = 1; }')
    pickled = pickle.dumps(wiretree.Schema("A", proto=tmp_path / "a.proto", include=[tmp_path, tmp_path / "lib"]))
    (tmp_path / "a.proto").unlink()
    assert wiretree.decode([b"\n\x02\x08\x07"], pickle.loads(pickled)).to_pylist() == [{"b": {"n": 7}}]


@pytest.mark.parametrize(
    "type", ["tensorflow.Event", "onnx.NodeProto", "mesos.Resource", "google.protobuf.Api", api_pb2.Api]
)
def test_built_in_and_generated_types(type):
    assert wiretree.decode([], wiretree.Schema(type)).num_columns > 3


def test_mistakes_are_named(tmp_path):
    with pytest.raises(wiretree.Error, match="there is no message Geo; the schema has shop.Geo, "):
        wiretree.Schema("Geo", proto=PROTO)
    with pytest.raises(wiretree.Error, match="no message shop.Event is built in"):
        wiretree.Schema("shop.Event")
    with pytest.raises(wiretree.Error, match="not a FileDescriptorSet"):
        wiretree.Schema("shop.Event", descriptor_set=PROTO)
    (tmp_path / "bad.proto").write_text('syntax = "proto3";\nmessage A { Itme item = 1; }')
    with pytest.raises(wiretree.Error, match="bad.proto:2:13"):
        wiretree.Schema("A", proto=tmp_path / "bad.proto")
