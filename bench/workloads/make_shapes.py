"""Writes the workloads of shapes that the real schemas lack: make_shapes.py OUT PROTOC"""

from collections.abc import Callable, Iterator

from files import Message, MessageClass
from making import HERE, OUT, R, chance, logint, protoc, uid, word, workload

SHAPES = protoc(f"-I{HERE}", "shapes.proto")


@workload(SHAPES, "shapes.Columns")
def packed_columns(cls: MessageClass) -> Iterator[Message]:
    for _ in range(32):
        m, time = cls(sensor=f"{word()}-{R.randint(0, 999)}"), R.randint(17 * 10**14, 18 * 10**14)
        for _ in range(logint(6, 11.5)):
            time += logint(8, 20)
            m.time_micros.append(time)
            m.delta.append(R.choice([-1, 1]) * logint(0, 16))
            m.offset.append(round(R.gauss(40, 50)))
            m.code.append(R.randint(0, 100))
            m.count.append(logint(0, 32))
            m.value.append(R.gauss(20, 5))
            m.error.append(R.random())
            m.hash.append(R.getrandbits(64))
            m.is_valid.append(chance(0.95))
            m.quality.append(R.choice([0, 0, 0, 1, 2]))
        yield m


VALUES: dict[str, Callable[[], object]] = {
    "int32": lambda: logint(0, 20),
    "int64": lambda: logint(0, 44),
    "bool": lambda: chance(0.5),
    "float": R.random,
    "fixed64": lambda: R.getrandbits(64),
    "string": lambda: " ".join(word() for _ in range(logint(0, 3))),
}


def wide_fields(count: int, highest: int) -> str:
    """Fields of mixed types, with gaps in their numbers as in a schema of many years. Each name tells the type."""
    kinds = R.choices(list(VALUES), weights=[5, 2, 3, 2, 1, 4], k=count)
    numbers = sorted(R.sample(range(4, highest), count))
    labels = R.choices(["optional", "repeated"], weights=[15, 1], k=count)
    return "".join(f"{label} {kind} {kind}_{n} = {n};\n" for label, kind, n in zip(labels, kinds, numbers, strict=True))


def wide_schema() -> bytes:
    R.seed("wide.proto")
    (OUT / "wide.proto").write_text(f"""
        syntax = "proto2";
        package shapes;
        message Results {{
            {wide_fields(90, 400)}
            repeated group Hit = 2 {{
                {wide_fields(24, 120)}
                optional group Detail = 3 {{ {wide_fields(10, 40)} }}
            }}
        }}""")
    return protoc(f"-I{OUT}", "wide.proto")


def fill(m: Message) -> None:
    """A field's number decides whether it is set nearly always, often or seldom."""
    for field in m.DESCRIPTOR.fields:
        if not field.message_type and chance([0.95, 0.5, 0.1][field.number % 3]):
            value = VALUES[field.name.partition("_")[0]]
            if field.is_repeated:
                getattr(m, field.name).extend(value() for _ in range(R.randint(1, 6)))
            else:
                setattr(m, field.name, value())


@workload(wide_schema(), "shapes.Results")
def wide_groups(cls: MessageClass) -> Iterator[Message]:
    for _ in range(400):
        m = cls()
        fill(m)
        for _ in range(logint(0, 6)):
            fill(hit := m.hit.add())
            if chance(0.4):
                fill(hit.detail)
        yield m


@workload(SHAPES, "shapes.Request")
def tiny_requests(cls: MessageClass) -> Iterator[Message]:
    for _ in range(10000):
        yield cls(
            id=logint(10, 40),
            method=f"/{word()}/{word()}",
            user=uid() if chance(0.5) else None,
            deadline_millis=R.choice([100, 250, 1000, 30000]),
            is_retry=chance(0.05) or None,
            trace=R.getrandbits(64) if chance(0.7) else None,
            priority=R.random() if chance(0.2) else None,
            token=R.randbytes(16) if chance(0.3) else None,
        )


@workload(SHAPES, "shapes.Drawing")
def tiny_children(cls: MessageClass) -> Iterator[Message]:
    for _ in range(40):
        m = cls()
        for _ in range(R.randint(20, 100)):
            stroke = m.stroke.add(color=R.getrandbits(32))
            for _ in range(logint(1, 7)):
                pressure = R.randint(1, 255) if chance(0.3) else None
                stroke.point.add(x=round(R.gauss(0, 60)), y=round(R.gauss(0, 60)), pressure=pressure)
        yield m
