"""The rows between messages and Arrow: ROW WORKLOAD LIBRARY... prints the best time, in seconds.

With two libraries, it only checks their results.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow
from files import message_class, split

Job: TypeAlias = Callable[[], Any]

SECONDS = 0.15

ROW, STEM, *LIBRARIES = sys.argv[1:]
DESCRIPTORS, TYPE = Path(STEM + ".desc").read_bytes(), Path(STEM + ".type").read_text()
CLASS = message_class(DESCRIPTORS, TYPE)
MESSAGES = split(Path(STEM + ".bin").read_bytes())
COLUMN = pyarrow.array(MESSAGES, pyarrow.binary())


def wiretree_job() -> Job:
    import wiretree

    schema = wiretree.Schema(TYPE, descriptor_set=DESCRIPTORS)
    if ROW == "examples-to-arrow":
        # tfx-bsl takes only a list.
        return lambda: wiretree.decode(MESSAGES, schema)
    # As ptars has them by default.
    batch = wiretree.decode(COLUMN, schema, enums="numbers")
    if ROW == "from-arrow":
        return lambda: wiretree.encode(batch, schema)
    return lambda: wiretree.decode(COLUMN, schema, enums="numbers")


def ptars_job() -> Job:
    import ptars

    handler = ptars.HandlerPool([CLASS.DESCRIPTOR.file]).get_for_message(CLASS.DESCRIPTOR)
    batch = handler.array_to_record_batch(COLUMN)
    if ROW == "from-arrow":
        return lambda: handler.record_batch_to_array(batch)
    return lambda: handler.array_to_record_batch(COLUMN)


def tfx_bsl_job() -> Job:
    # `tfx_bsl.coders` only wraps this, and imports TensorFlow's metadata to do so.
    from tfx_bsl.cc.tfx_bsl_extension.coders import ExamplesToRecordBatchDecoder

    decoder = ExamplesToRecordBatchDecoder()
    return lambda: decoder.DecodeBatch(MESSAGES)


def check(ours: Any, theirs: Any) -> None:
    if ROW == "from-arrow":
        expected = list(map(CLASS.FromString, MESSAGES))
        for library, column in zip(LIBRARIES, (ours, theirs), strict=True):
            if list(map(CLASS.FromString, column.to_pylist())) != expected:
                sys.exit(f"{library} gives other messages")
    elif ours.num_rows != len(MESSAGES) or ours.to_pylist() != as_ours(theirs.to_pylist()):
        sys.exit("the rows differ")


def as_ours(value: Any) -> Any:
    """A message without fields is an empty struct to ptars, and `True` to wiretree."""
    if isinstance(value, dict):
        return {name: as_ours(item) for name, item in value.items()} or True
    return list(map(as_ours, value)) if isinstance(value, list) else value


def best_time(job: Job) -> float:
    times: list[float] = []
    while sum(times) < SECONDS or len(times) < 2:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


jobs = [{"wiretree": wiretree_job, "ptars": ptars_job, "tfx-bsl": tfx_bsl_job}[library]() for library in LIBRARIES]
if len(jobs) == 2:
    check(jobs[0](), jobs[1]())
else:
    print(best_time(jobs[0]))
