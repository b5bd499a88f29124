"""The first example of the manual, as it stands there."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from support import PROTO, read_tfrecord

MANUAL = Path(__file__).parents[2] / "docs/python.md"


def test_the_example_runs_outside_the_checkout(shards, events, Event, tmp_path):
    shutil.copytree(shards, tmp_path, dirs_exist_ok=True)
    shutil.copy(PROTO, tmp_path)
    example = re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    report = "print(table.num_rows, frame.height, count, batch.num_rows, wiretree.__file__)"
    printed = subprocess.check_output([sys.executable, "-c", example + report], cwd=tmp_path, text=True)

    *counts, package = printed.strip().split(maxsplit=4)
    assert counts == [str(len(events))] * 4
    assert not Path(package).is_relative_to(MANUAL.parents[1])
    assert Path(package).with_name("py.typed").exists() and Path(package).with_name("_native.pyi").exists()
    chosen = [Event(id=it.id, geo={"country": it.geo.country} if it.HasField("geo") else None) for it in events]
    assert read_tfrecord(tmp_path / "out.tfrecord", Event) == chosen
