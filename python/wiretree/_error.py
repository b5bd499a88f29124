class Error(ValueError):
    """What is wrong with a schema, a record or a table, and where. A failure of the system is an `OSError` instead."""

    __module__ = "wiretree"

    file: str | None
    record: int | None
    """The number of the record in its file, or of the row in its table, from 0."""
    offset: int | None
    """The byte of the file, after decompression."""
    field: str | None
    """A path such as `lines[2].count`."""

    def __init__(
        self,
        message: str,
        file: str | None = None,
        record: int | None = None,
        offset: int | None = None,
        field: str | None = None,
    ) -> None:
        super().__init__(message)
        self.file, self.record, self.offset, self.field = file, record, offset, field
