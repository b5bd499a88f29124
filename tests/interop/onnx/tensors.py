"""Gathers tensors of every kind into one model, and holds what wiretree makes of that model to NumPy."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

NUMERIC_TYPES = [number for number in TensorProto.DataType.values() if number not in (0, TensorProto.STRING)]
# `tensor_values` is asked for this many elements of each tensor.
LISTED = 300


def samples() -> Iterator[TensorProto]:
    """Each type in `raw_data` and in its list: all values of the small types, and random ones of the others."""
    random = np.random.default_rng(1)
    for number in NUMERIC_TYPES:
        dtype, name = helper.tensor_dtype_to_np_dtype(number), TensorProto.DataType.Name(number)
        if dtype.itemsize <= 2:
            bits = 1 if name == "BOOL" else len(numpy_helper.from_array(np.zeros(8, dtype)).raw_data)
            array = np.arange(2**bits).astype(f"u{dtype.itemsize}").view(dtype)
        elif dtype.kind in "iu":
            array = np.frombuffer(random.bytes(5001 * dtype.itemsize), dtype)
        else:
            numbers = random.normal(1000, 1, 5001) + 1j * random.normal(0, 1, 5001)
            numbers[:3] = np.nan, -np.inf, 0
            array = (numbers if dtype.kind == "c" else numbers.real).astype(dtype)
        array = np.append(array, array[-1:])
        yield numpy_helper.from_array(array)
        yield helper.make_tensor("", number, array.shape, array)


def gather(tensors: Iterable[TensorProto], folder: Path) -> None:
    """Saves `tensors.onnx` with each distinct one of `tensors`, the samples, and those again as external data."""
    model = onnx.ModelProto()
    distinct = {}
    for tensor in [*tensors, *samples()]:
        if tensor.data_type != TensorProto.STRING:
            tensor.ClearField("name")
            distinct[tensor.SerializeToString()] = tensor
    model.graph.initializer.extend(distinct.values())
    folder.mkdir()
    with (folder / "data.bin").open("wb") as data:
        for tensor in filter(lambda sample: sample.raw_data, samples()):
            onnx.external_data_helper.set_external_data(tensor, "data.bin", data.tell(), len(tensor.raw_data))
            data.write(tensor.raw_data)
            tensor.ClearField("raw_data")
            model.graph.initializer.append(tensor)
    (folder / "tensors.onnx").write_bytes(model.SerializeToString())


def widened(array: np.ndarray) -> np.ndarray:
    """In one of NumPy's own types."""
    if array.dtype.type.__module__ == "numpy":
        return array
    return array.astype({"i": np.int8, "u": np.uint8}.get(array.dtype.name[0], np.float32))


def parsed(listed: list[Any], dtype: np.dtype) -> np.ndarray:
    """Elements as JSON has them: NaN and the infinities are strings, and a complex number is a pair."""
    if dtype.kind == "c":
        return np.array([complex(*map(float, pair)) for pair in listed], dtype)
    return np.array([float(value) if dtype.kind == "f" else value for value in listed], dtype)


def check_stats(ours: dict[str, Any], array: np.ndarray) -> None:
    nan = np.isnan(array)
    counts = [array.size, (array == 0).sum(), nan.sum(), (np.isinf(array) & ~nan).sum()]
    assert [ours[key] for key in ("count", "zeros", "nan", "inf")] == counts, counts
    finite = array[np.isfinite(array)]
    extremes = [ours["min"], ours["max"]]
    if finite.size == 0:
        assert [*extremes, ours["mean"], ours["std"]] == [None] * 4
        return
    if array.dtype.kind == "c":
        finite = np.abs(finite.astype(np.complex128))
        np.testing.assert_allclose(extremes, [finite.min(), finite.max()], rtol=1e-15)
    else:
        np.testing.assert_array_equal(parsed(extremes, finite.dtype), [finite.min(), finite.max()])
    exact = finite.astype(np.longdouble)
    assert abs(ours["mean"] - exact.mean()) <= 1e-13 * np.abs(exact).max(), exact.mean()
    assert abs(ours["std"] - exact.std()) <= 1e-12 * exact.std() + 1e-18 * np.abs(exact).max(), exact.std()


def check(folder: Path) -> int:
    """Checks `listed.json` and `values.jsonl`, and the `.npy` files that the first names. Gives their number."""
    model = onnx.load(folder / "tensors.onnx")
    rows = json.loads((folder / "listed.json").read_text())
    lines = (folder / "values.jsonl").read_text().splitlines()
    for tensor, row, line in zip(model.graph.initializer, rows, lines, strict=True):
        array = widened(numpy_helper.to_array(tensor))
        try:
            assert (row["type"].upper(), row["shape"]) == (TensorProto.DataType.Name(tensor.data_type), tensor.dims)
            np.testing.assert_array_equal(np.load(row["extracted"]), array, strict=True)
            np.testing.assert_array_equal(parsed(json.loads(line), array.dtype), array.ravel()[:LISTED])
            check_stats(row, array)
        except AssertionError as error:
            error.add_note(str(row))
            raise
    assert {tensor.data_type for tensor in model.graph.initializer} == set(NUMERIC_TYPES)
    return len(rows)


if __name__ == "__main__":
    print(check(Path(sys.argv[1])))
