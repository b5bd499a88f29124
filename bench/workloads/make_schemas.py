"""Writes the workloads of real schemas: make_schemas.py OUT PROTOC MESOS_DESCRIPTOR_SET

schemas.desc is the descriptor set that the benchmark's code is generated from.
"""

import glob
import os
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from files import Message, MessageClass
from making import HERE, OUT, PROTOC, R, chance, logint, protoc, uid, word, workload

SITE = sysconfig.get_paths()["purelib"]
INCLUDES = [f"-I{folder}" for folder in (HERE, SITE + "/onnx", PROTOC.parent / "../include", SITE)]
SCHEMAS = protoc(*INCLUDES, "google/protobuf/descriptor.proto", "onnx-ml.proto", "tensorflow.proto")
SCHEMAS += protoc(f"--descriptor_set_in={sys.argv[3]}", "mesos.proto")  # adds the JSON names, which buffa relies on
(OUT / "schemas.desc").write_bytes(SCHEMAS)


def edit_descriptor(m: Message) -> None:
    m.file[0].message_type[0].field[0].name = "edited"


def edit_model(m: Message) -> None:
    m.graph.input[0].type.tensor_type.shape.dim[0].denotation = "edited"


def edit_usage(m: Message) -> None:
    edit_limitation(m.executors[0].tasks[0])


def edit_limitation(m: Message) -> None:
    m.resources[0].allocation_info.role = "edited"


def edit_source(m: Message) -> None:
    m.host = "edited"


def edit_example(m: Message) -> None:
    m.features.feature["country"].bytes_list.value[:] = [b"edited"]


ROLES = ["*", "prod", "dev", "eng/backend", "eng/frontend", "analytics", "slave_public", "ml/training"]


@workload(SCHEMAS, "google.protobuf.FileDescriptorSet", edit_descriptor)
def descriptor(cls: MessageClass) -> Iterator[Message]:
    apis = sorted(glob.glob("google/api/*.proto", root_dir=SITE))
    yield cls.FromString(protoc(*INCLUDES, "--include_source_info", "onnx-ml.proto", *apis))


@workload(SCHEMAS, "onnx.ModelProto", edit_model)
def onnx_graph(cls: MessageClass) -> Iterator[Message]:
    for p in sorted(glob.glob(SITE + "/onnx/backend/test/data/light/*.onnx")):
        yield cls.FromString(Path(p).read_bytes())


def labels(out: Message, count: int) -> None:
    for _ in range(count):
        label = out.labels.add(key=R.choice(["env", "team", "version", "owner", "HAPROXY_GROUP", "tier", "DCOS_SPACE"]))
        if chance(0.95):
            label.value = R.choice(
                [word(), f"{R.randint(0, 9)}.{R.randint(0, 40)}.{R.randint(0, 200)}", f"/{word()}/{word()}"]
            )


def resource(r: Message, name: str, role: str | None, reserve: float) -> None:
    r.name = name
    if name == "ports":
        r.type = 1
        p = R.choice([1025, 8000, 31000])
        for _ in range(R.randint(1, 4)):
            p += R.randint(2, 400)
            end = p + R.choice([0, 0, 1, 9, 99])
            r.ranges.range.add(begin=p, end=end)
            p = end
    else:
        r.type = 0
        r.scalar.value = {
            "cpus": R.randint(1, 80) / 10,
            "mem": 32 * R.randint(1, 512),
            "disk": 128 * R.randint(1, 400),
            "gpus": R.randint(1, 8),
        }[name]
    if role:
        r.allocation_info.role = role
    if chance(reserve):
        for _ in range(R.choice([1, 1, 1, 2])):
            v = r.reservations.add(type=R.choice([1, 2, 2]), role=R.choice(ROLES[1:]))
            if v.type == 2:
                v.principal = word() + "-principal"
                if chance(0.2):
                    v.labels.labels.add(key="resource_id", value=uid())
    if name == "cpus" and chance(0.05):
        r.revocable.SetInParent()


def resources(out: Message, role: str | None, reserve: float) -> None:
    for name, p in [("cpus", 1), ("mem", 1), ("disk", 0.4), ("ports", 0.5), ("gpus", 0.05)]:
        if chance(p):
            resource(out.add(), name, role, reserve)


STAT_INTS = {
    "processes": (0, 6),
    "threads": (1, 10),
    "cpus_nr_periods": (8, 24),
    "cpus_nr_throttled": (-2, 16),
    "mem_total_bytes": (22, 35),
    "mem_limit_bytes": (26, 36),
    "mem_soft_limit_bytes": (26, 36),
    "mem_file_bytes": (12, 32),
    "mem_anon_bytes": (20, 34),
    "mem_cache_bytes": (12, 32),
    "mem_rss_bytes": (20, 34),
    "mem_mapped_file_bytes": (10, 28),
    "mem_swap_bytes": (-30, 24),
    "mem_unevictable_bytes": (-40, 16),
    "mem_low_pressure_counter": (-8, 10),
    "disk_limit_bytes": (27, 38),
    "disk_used_bytes": (12, 34),
    "net_rx_packets": (6, 30),
    "net_rx_bytes": (14, 40),
    "net_rx_dropped": (-12, 8),
    "net_tx_packets": (6, 30),
    "net_tx_bytes": (14, 40),
    "net_tx_errors": (-12, 6),
}


@workload(SCHEMAS, "mesos.ResourceUsage", edit_usage)
def mesos_usage(cls: MessageClass) -> Iterator[Message]:
    for i in range(40):
        u = cls()
        frameworks = [f"{uid()}-{R.randint(0, 30):04}" for _ in range(4)]
        for _ in range(R.randint(20, 100)):
            e, role, app = u.executors.add(), R.choice(ROLES), f"{word()}-{word()}"
            info = e.executor_info
            info.executor_id.value = f"{app}.{uid()}"
            info.framework_id.value = R.choice(frameworks)
            info.type = R.choice([1, 2])
            if chance(0.5):
                info.name = f"{app} executor"
            if info.type == 2:
                info.command.value = f"./bin/{word()} --workers={R.randint(1, 64)}"
                info.command.shell = chance(0.5)
                if chance(0.3):
                    info.command.uris.add(value=f"https://artifacts.example.com/{app}.tgz", cache=chance(0.5))
                for _ in range(R.choice([0, 0, 1, 3])):
                    info.command.environment.variables.add(
                        name=word().upper() + "_PORT", value=str(R.randint(80, 32000))
                    )
            resources(e.allocated, role, 0.35)
            s = e.statistics
            s.timestamp = 1.7e9 + i * 15 + R.random()
            s.cpus_limit = R.randint(1, 80) / 10
            for f in ("cpus_user_time_secs", "cpus_system_time_secs", "cpus_throttled_time_secs"):
                setattr(s, f, logint(2, 26) / 100)
            for f, span in STAT_INTS.items():
                if chance(0.88):
                    setattr(s, f, logint(*span))
            e.container_id.value = uid()
            if chance(0.1):
                e.container_id.parent.value = uid()
            for _ in range(R.choice([1, 1, 1, 1, 2])):
                t = e.tasks.add(name=app)
                t.id.value = f"{app}.{uid()}"
                resources(t.resources, role, 0.15)
                labels(t.labels, R.randint(1, 4))
        for _ in range(3):
            resources(u.total, None, 0.6)
        yield u


@workload(SCHEMAS, "mesos.TaskResourceLimitation", edit_limitation)
def mesos_limit(cls: MessageClass) -> Iterator[Message]:
    for _ in range(10000):
        m = cls()
        for name in R.sample(["cpus", "mem", "disk", "ports"], R.randint(1, 3)):
            resource(m.resources.add(), name, R.choice(ROLES) if chance(0.5) else None, 0.15)
        yield m


@workload(SCHEMAS, "tensorflow.DebuggedSourceFile", edit_source)
def tf_source(cls: MessageClass) -> Iterator[Message]:
    files = sorted(glob.glob(sysconfig.get_paths()["stdlib"] + "/*.py"))
    R.shuffle(files)
    total = 0
    for p in files:
        raw = Path(p).read_bytes()
        yield cls(
            host=f"train-{R.randint(0, 63)}.example.com",
            file_path="/usr/lib/python3/" + os.path.basename(p),
            last_modified=R.randint(16 * 10**17, 17 * 10**17),
            bytes=len(raw),
            lines=raw.decode().splitlines(),
        )
        total += len(raw)
        if total > 1_200_000:
            return


@workload(SCHEMAS, "tensorflow.Example", edit_example)
def tf_example(cls: MessageClass) -> Iterator[Message]:
    cols = (
        [
            (k, "b")
            for k in [
                "user_id",
                "item_id",
                "country",
                "device",
                "query",
                "category",
                "tags",
                "referrer",
                "language",
                "brand",
            ]
        ]
        + [
            (k, "i")
            for k in [
                "label",
                "timestamp",
                "age",
                "position",
                "history_ids",
                "token_ids",
                "segment",
                "click_counts",
                "hour",
                "hash_id",
            ]
        ]
        + [(k, "f") for k in ["price", "weight", "ctr", "embedding", "rating", "geo", "dwell_time", "scores"]]
    )
    lens = {
        "tags": (1, 5),
        "query": (1, 4),
        "history_ids": (1, 20),
        "token_ids": (4, 32),
        "click_counts": (1, 8),
        "embedding": (16, 16),
        "geo": (2, 2),
        "scores": (1, 10),
    }
    bits: dict[str, tuple[float, float]] = {
        "label": (-1, 1),
        "timestamp": (40.6, 40.7),
        "age": (4, 6.5),
        "position": (0, 6),
        "history_ids": (10, 28),
        "token_ids": (2, 15),
        "segment": (0, 9),
        "click_counts": (-1, 10),
        "hour": (0, 4.5),
    }
    for _ in range(2000):
        m = cls()
        for key, kind in cols:
            if not chance(0.9):
                continue
            f = m.features.feature[key]
            for _ in range(R.randint(*lens.get(key, (1, 1)))):
                if kind == "b":
                    f.bytes_list.value.append((f"{R.getrandbits(48):x}" if key.endswith("_id") else word()).encode())
                elif kind == "i":
                    f.int64_list.value.append(logint(*bits[key]) if key in bits else R.getrandbits(64) - 2**63)
                else:
                    f.float_list.value.append(R.gauss(0, 1))
        yield m
