"""What the onnx package says about models and types. Each command prints one line of JSON for each thing."""

import json
import math
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import onnx
import tensors
from onnx import helper, numpy_helper
from onnx.defs import OpSchema


def schema_for(type_string):
    parameter = OpSchema.FormalParameter("a", "T")
    return OpSchema("Probe", "test", 1, inputs=[parameter], type_constraints=[("T", [type_string], "")])


MATCHES_NOTHING = schema_for("opaque(matches,nothing)")


def type_string(type_proto):
    """Python reaches onnx's printer of type strings only through the message that refuses a type."""
    try:
        node = helper.make_node("Probe", ["a"], [], domain="test")
        onnx.shape_inference.infer_node_outputs(MATCHES_NOTHING, node, {"a": type_proto})
    except onnx.checker.ValidationError as error:
        return str(error).split("has unsupported type: ", 1)[1]


def model_text(type_proto):
    graph = helper.make_graph([], "g", [helper.make_value_info("v", type_proto)], [])
    return onnx.printer.to_text(graph).removeprefix("g (").rpartition(" v) =>")[0]


def find(message, kind):
    """Every message of a kind, found by reflection so that no place can be forgotten."""
    if isinstance(message, kind):
        yield message
    for field, value in message.ListFields():
        if field.message_type:
            for child in value if field.is_repeated else [value]:
                yield from find(child, kind)


def data_size(tensor):
    if tensor.data_type == onnx.TensorProto.STRING:
        return sum(map(len, tensor.string_data))
    return len(numpy_helper.from_array(numpy_helper.to_array(tensor)).raw_data)


def describe(path, model, held):
    values = [value for value in find(model, onnx.ValueInfoProto) if value.type.WhichOneof("value")]
    return {
        "path": str(path),
        "values": sorted([value.name, type_string(value.type), model_text(value.type)] for value in values),
        "tensors": sorted([t.name, math.prod(t.dims), data_size(t)] for t in held),
        "nodes": sum(1 for _ in find(model, onnx.NodeProto)),
    }


def models(folder):
    """The package's model files, and the models of its operator tests, which it builds on demand.

    Their tensors are also gathered into a model in `gathered`.
    """
    from onnx.backend.test.case import node

    for case in node.collect_testcases():
        onnx.save(case.model, Path(folder) / f"{case.name}.onnx")
    found = []
    for path in [*Path(onnx.__file__).parent.rglob("*.onnx"), *Path(folder).glob("*.onnx")]:
        model = onnx.load(path)
        held = list(find(model, onnx.TensorProto))
        yield describe(path, model, held)
        found += held
    tensors.gather(found, Path(folder) / "gathered")


def parse_types():
    """For each line of input: how both parsers read it, or null where they refuse."""

    def attempt(parse, text):
        try:
            return parse(text)
        except (ValueError, onnx.parser.ParseError):
            return None

    for text in sys.stdin.read().splitlines():
        graph = attempt(onnx.parser.parse_graph, f"g ({text} v) => () {{}}")
        is_one_type = graph and len(graph.input) == 1 and graph.input[0].HasField("type")
        yield {
            "type_string": attempt(lambda text: schema_for(text).inputs[0].types.pop(), text),
            "wire": list(graph.input[0].type.SerializeToString()) if is_one_type else None,
            "model_text": model_text(graph.input[0].type) if is_one_type else None,
        }


def check(*paths):
    """The checker's complaint about each file, or null."""
    for path in paths:
        try:
            yield onnx.checker.check_model(path, full_check=True)
        except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
            yield str(error)


def move_out(source, target):
    """Saves a model with its tensors in another file."""
    onnx.save(onnx.load(source), target, save_as_external_data=True, location="weights.bin")
    return []


def load_first(folder: str) -> Iterator[list[int] | None]:
    """For each model that a line of input names: the bytes of its first initializer, or null if they are of no use."""
    for name in sys.stdin.read().splitlines():
        path = Path(folder) / name
        try:
            onnx.checker.check_model(path)
            tensor = onnx.load(path).graph.initializer[0]
            numpy_helper.to_array(tensor)
        except (onnx.checker.ValidationError, ValueError):
            yield None
        else:
            yield list(tensor.raw_data)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    command = {
        "models": models,
        "parse-types": parse_types,
        "check": check,
        "move-out": move_out,
        "load-first": load_first,
    }[sys.argv[1]]
    for result in command(*sys.argv[2:]):
        print(json.dumps(result))
