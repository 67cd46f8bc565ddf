"""Pieces of Parquet files: one column goes through the sieve, and the others are carried along."""
from __future__ import annotations

import io
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import groupby

import pyarrow as pa
import pyarrow.parquet as pq

from .. import _native, _options
from .._errors import FormatError, UsageError
from ._pieces import Cut, Piece
from ._storage import Place

_Path = tuple[str, ...]  # of a column, through structs

_BATCH_BYTES = 32 << 20  # held at a time, and the size of an output's row groups
_BATCH_ROWS = 1 << 18  # a dictionary makes a column look far smaller than it is
_SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"


def _find(file: str, schema: pa.Schema, name: str | None) -> _Path:
    """The column that "field" would choose in JSON Lines: the library is shown such a row, in which
    each value is its own path, and asked to copy the chosen one."""
    def outline(fields: pa.Schema | pa.StructType, within: _Path) -> dict[str, object]:
        return {f.name: outline(f.type, (*within, f.name)) if pa.types.is_struct(f.type)
                else json.dumps((*within, f.name)) for f in fields}

    chosen = "\N{CHECK MARK}"
    settings = {"format": "jsonl", "into": chosen, **({"field": name} if name else {})}
    sieve = _native.new_sieve("", _options.to_native(settings))
    row = json.dumps(outline(schema, ()), ensure_ascii=False).encode()
    _native.sieve_open(sieve, file, io.BytesIO(row).read)
    (copied, _), _ = _native.sieve_take(sieve, 2, None)
    if not copied:
        wanted = f'no column "{name}" of text' if name else "no usual column of text; give --field"
        raise FormatError(f"{file} has {wanted}; its columns are {', '.join(schema.names)}")
    return tuple(json.loads(json.loads(copied)[chosen]))


def _get(rows: pa.StructArray, path: _Path) -> pa.Array:
    for name in path:
        rows = rows.flatten()[rows.type.get_field_index(name)]  # with its parent's nulls
    return rows


def _cast(texts: pa.Array, kind: pa.DataType) -> pa.Array:
    """To the column's own type, if that can hold any text."""
    if pa.types.is_dictionary(kind):
        return _cast(texts, kind.value_type).dictionary_encode().cast(
            pa.dictionary(kind.index_type, _cast(texts[:0], kind.value_type).type, kind.ordered))
    holds_text = kind in (pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary(),
                          pa.binary_view())
    return texts.cast(kind if holds_text else pa.string())


def _put(rows: pa.StructArray, path: _Path, texts: pa.Array) -> pa.StructArray:
    """The rows with these texts at the path. A new column goes last."""
    fields = list(rows.type)
    columns = [rows.field(i) for i in range(len(fields))]
    index = rows.type.get_field_index(path[0])
    if index < 0:
        fields.append(pa.field(path[0], pa.string()))
        columns.append(None)
    if path[1:]:
        columns[index] = _put(columns[index], path[1:], texts)
    else:
        columns[index] = _cast(texts, fields[index].type)
    fields[index] = fields[index].with_type(columns[index].type)
    return pa.StructArray.from_arrays(columns, fields=fields,
                                      mask=rows.is_null() if rows.null_count else None)


def _filter(rows: pa.StructArray, stays: pa.BooleanArray) -> pa.StructArray:
    try:
        return rows.filter(stays)
    except pa.ArrowNotImplementedError:  # as for string views; any type can be sliced and joined
        parts, start = [rows[:0]], 0
        for does_stay, run in groupby(stays.to_pylist()):
            end = start + len(list(run))
            parts += [rows[start:end]] * does_stay
            start = end
        return pa.concat_arrays(parts)


def _as_bytes(column: pa.Array) -> list[bytes | None]:
    """Not as str: a Parquet string may be invalid UTF-8, which is for the sieve to judge."""
    texts: list[bytes | None] = column.cast(pa.large_binary()).to_pylist()
    return texts


def _as_keys(column: pa.Array) -> list[bytes | None]:
    """A number or a date is compared as it is written."""
    try:
        return _as_bytes(column)
    except pa.ArrowNotImplementedError:
        return _as_bytes(column.cast(pa.large_string()))


class _Columns:
    """What is read from the rows of one file, and where the result goes."""

    def __init__(self, file: str, schema: pa.Schema, settings: _options.Settings) -> None:
        if "encoding" in settings:
            raise UsageError(f"{file} is Parquet, whose text is UTF-8: it takes no --encoding")
        if len(set(schema.names)) < len(schema.names):
            raise FormatError(f"{file} has two columns of one name")
        no_rows = pa.array([], pa.struct(schema))
        self.text = _find(file, schema, settings.get("field"))
        self.lang = _find(file, schema, tag) if (tag := settings.get("lang-field")) else None
        key = settings.get("dedupe-key", "folded")
        self.key = None if key == "folded" else _find(file, schema, key.removeprefix("field:"))
        for path, read in (self.text, _as_bytes), (self.lang, _as_bytes), (self.key, _as_keys):
            if not path:
                continue
            try:
                read(_get(no_rows, path))
            except pa.ArrowNotImplementedError:
                raise FormatError(f'{file}: the column "{".".join(path)}" holds '
                                  f"{_get(no_rows, path).type}, not text") from None
        into = settings.get("into")
        self.result = self._place(schema, into) if into else self.text
        # Spark would go by the list of columns that it left there, and miss a new one.
        notes = {name: value for name, value in (schema.metadata or {}).items()
                 if name != _SPARK_SCHEMA or not into}
        fields = _put(no_rows, self.result, pa.array([], pa.binary())).type
        self.schema = pa.schema(fields).with_metadata(notes)

    @staticmethod
    def _place(schema: pa.Schema, name: str) -> _Path:
        """A name with dots is a path if its start leads to a struct."""
        parent = pa.struct(schema)
        path = tuple(name.split("."))
        for part in path[:-1]:
            if parent.get_field_index(part) < 0 or not pa.types.is_struct(parent[part].type):
                return (name,)
            parent = parent[part].type
        return (name,) if name in schema.names else path


@contextmanager
def _opened(place: Place) -> Iterator[pq.ParquetFile]:
    try:
        with place.open() as file:
            # Nanoseconds would not reach the year 9999.
            yield pq.ParquetFile(file, coerce_int96_timestamp_unit="us", buffer_size=1 << 20,
                                 pre_buffer=False)
    except pa.ArrowInvalid as error:
        raise FormatError(f"{place.name}: {error}") from None


def _groups(file: pq.ParquetFile) -> Iterator[tuple[Cut, pq.RowGroupMetaData]]:
    line = 1
    for index in range(file.num_row_groups):
        group = file.metadata.row_group(index)
        if group.num_rows:
            yield (index, line), group
        line += group.num_rows


def find_cuts(piece: Piece, settings: _options.Settings, piece_bytes: int) -> list[Cut]:
    """Cuts between row groups. Raises what is wrong with the file as a whole."""
    cuts, n_bytes = [], 0
    with _opened(piece.file) as file:
        _Columns(piece.file.name, file.schema_arrow, settings)
        for cut, group in _groups(file):
            if n_bytes >= piece_bytes:
                cuts.append(cut)
                n_bytes = 0
            n_bytes += sum(group.column(i).total_compressed_size for i in range(group.num_columns))
    return cuts


def _batches(file: pq.ParquetFile, piece: Piece) -> Iterator[pa.RecordBatch]:
    groups = {index: group for (index, line), group in _groups(file)
              if piece.line <= line < piece.end_line}
    if groups:
        row_bytes = max(1 + group.total_byte_size // group.num_rows for group in groups.values())
        n_rows = max(1, min(_BATCH_ROWS, _BATCH_BYTES // row_bytes))
        yield from file.iter_batches(n_rows, list(groups), use_threads=False)


def _writer_like(file: pq.ParquetFile, to: pa.NativeFile, schema: pa.Schema) -> pq.ParquetWriter:
    codec = file.metadata.row_group(0).column(0).compression if file.num_row_groups else "SNAPPY"
    # Spark writes its timestamps as INT96, and must find them so again.
    has_int96 = any(file.schema.column(i).physical_type == "INT96" for i in range(len(file.schema)))
    return pq.ParquetWriter(to, schema, use_deprecated_int96_timestamps=has_int96,
                            compression={"UNCOMPRESSED": "NONE"}.get(codec, codec),
                            compression_level=4 if codec == "GZIP" else None)


class Output:
    """A draft that the rows of one or more files go to. The first decides how it is written."""

    def __init__(self, draft: Place) -> None:
        self._draft = draft
        self._stack = ExitStack()
        self._writer: pq.ParquetWriter | None = None
        self._first_name = ""

    def writer(self, name: str, file: pq.ParquetFile, schema: pa.Schema) -> pq.ParquetWriter:
        if self._writer is None:
            to = self._stack.enter_context(self._draft.create())
            self._writer = self._stack.enter_context(_writer_like(file, to, schema))
            self._first_name = name
        elif self._writer.schema != schema:
            raise FormatError(f"{self._first_name} and {name} differ in their columns, so they "
                              "cannot share an output; give -o a folder")
        return self._writer

    def __enter__(self) -> Output:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()


def sift(sieve: _native.Sieve, piece: Piece, firsts: bytes | None, output: Output | None,
         settings: _options.Settings) -> Iterator[_native.Harvest]:
    """Runs the piece, and writes the rows that are kept to the output, if there is one."""
    with _opened(piece.file) as file:
        columns = _Columns(piece.file.name, file.schema_arrow, settings)
        writer = output and output.writer(piece.file.name, file, columns.schema)
        line = piece.line
        for batch in _batches(file, piece):
            rows = batch.to_struct_array()
            kept, harvest = _native.sieve_run(
                sieve, piece.file.name, line, _as_bytes(_get(rows, columns.text)),
                _as_bytes(_get(rows, columns.lang)) if columns.lang else None,
                _as_keys(_get(rows, columns.key)) if columns.key else None, firsts)
            line += len(kept)
            if writer:
                texts = pa.array(kept, pa.large_binary())
                if texts.null_count:
                    rows, texts = _filter(rows, texts.is_valid()), texts.drop_null()
                writer.write_batch(pa.RecordBatch.from_arrays(
                    _put(rows, columns.result, texts).flatten(), schema=columns.schema))
            yield harvest
