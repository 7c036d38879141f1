"""The rows that `router batch` writes, as JSONL or as a table, and how far an earlier run got."""

import codecs
import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from router.cli.jobs import Job
from router.cli.terminal import escape_controls, escape_json_controls
from router.errors import InputError
from router.output.label_set import OUTPUT
from router.turn.decision import TURN

VERSION = 1

_VERDICT = ("confidence", "confident", "ambiguous", "needs_confirmation", "source", "degraded", "reasoning")
_TURN = (*TURN.labels, "handling")
_OUTPUT = (
    # The intent has led since the first release.
    *dict.fromkeys(("intent", *OUTPUT.labels, *OUTPUT.numbers)),
    *("custom_properties", "title", "scheduler", "groups"),
)
_COLUMNS = {
    "triage": (*_TURN, *_VERDICT),
    "classify": (*_OUTPUT, *_VERDICT),
    "choose": ("label", *_VERDICT),
    "route": (
        *(f"turn.{name}" for name in (*_TURN, *_VERDICT)),
        *(f"output.{name}" for name in (*_OUTPUT, *_VERDICT)),
        "needs_confirmation",
    ),
}
_FIRST, _LAST = ("line", "id", "text"), ("tag", "error", "digest")
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_TABLE_HEADER = re.compile(rb"\xef\xbb\xbfline([,\t])id\1text\1(?:.*\1tag\1error\1digest\r\n|[^\n]*\Z)")
_LONGEST_ROW = 1 << 24
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
# A spreadsheet that expects another delimiter misses our quotes, and starts a cell at that or at a line break.
_INNER_FORMULA = {
    delimiter: re.compile(rf'[{breaks}](?=(?:[^\S{breaks}]|["\ufeff\u200b])*[{re.escape("".join(_FORMULA_STARTS))}])')
    for delimiter, breaks in {",": r";\t\n", "\t": r";,\n"}.items()
}
# The most that a spreadsheet's cell holds, less room for a guard and an ellipsis.
_LONGEST_CELL = 32_760


class Written(NamedTuple):
    """A whole row of an earlier run, and the offset just after it."""

    line: int
    digest: str
    failed: bool
    end: int


class Done(NamedTuple):
    """The rows that an earlier run wrote, the bad ones among them, and the bytes that they take."""

    rows: int = 0
    failed: int = 0
    size: int = 0


def digest_of(job: Job, labels_hash: str) -> str:
    """Return what ties an output row to the call that made it, so that resuming needs no other file."""
    made_by = [job.id, job.call, job.arguments, job.problem, labels_hash]
    return f"v{VERSION}:{sha256(json.dumps(made_by, sort_keys=True).encode()).hexdigest()[:12]}"


@dataclass(frozen=True)
class JsonLines:
    header = b""

    def as_begun(self, out: Path) -> "JsonLines":
        return self

    def encode(self, job: Job, digest: str, result: Any) -> bytes:
        """Put the decision's own JSON between the row's place and its digest."""
        failed = isinstance(result, InputError)
        body = json.dumps({"error": str(result)}, separators=(",", ":")) if failed else result.model_dump_json()
        row = f'{{"line":{job.line},"id":{_id_json(job.id)},{body[1:-1]},"digest":"{digest}"}}'
        return escape_json_controls(row).encode() + b"\n"

    def written(self, file: BinaryIO) -> Iterator[Written]:
        end = 0
        for number, line in enumerate(file, 1):
            if not line.endswith(b"\n") and b'{"line":'.startswith(line.rstrip(b"\0")[:8]):
                return
            end += len(line)
            try:
                row = json.loads(line)
                found = Written(int(row["line"]), str(row["digest"]), "error" in row, end)
            except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
                raise _foreign(file, f"its line {number} is not a row that `router batch` wrote") from None
            yield found


@dataclass(frozen=True)
class Table:
    fields: tuple[str, ...]
    """The columns that hold the decision."""
    delimiter: str

    @property
    def columns(self) -> tuple[str, ...]:
        return (*_FIRST, *self.fields, *_LAST)

    def as_begun(self, out: Path) -> "Table":
        """This table with only the columns that `out` has, since an earlier release had fewer labels."""
        with out.open("rb") as file:
            header = file.readline(len(self.header))
        names = header.decode(errors="replace").split(self.delimiter)
        begun = replace(self, fields=tuple(name for name in self.fields if name in names))
        return begun if begun.header == header else self

    @property
    def header(self) -> bytes:
        # Without the mark, Excel reads UTF-8 as its own code page.
        return codecs.BOM_UTF8 + self.delimiter.join(self.columns).encode() + b"\r\n"

    def encode(self, job: Job, digest: str, result: Any) -> bytes:
        values = {"line": job.line, "id": job.id, "digest": digest}
        values |= {name: (job.arguments or {}).get(name) for name in ("text", "tag")}
        if isinstance(result, InputError):
            values["error"] = str(result)
        else:
            decision = result.model_dump(mode="json")
            values |= {column: _field(decision, column) for column in self.fields}
        row = io.StringIO()
        cells = (_cell(values.get(column), self.delimiter) for column in self.columns)
        csv.writer(row, delimiter=self.delimiter).writerow(cells)
        return row.getvalue().encode()

    def written(self, file: BinaryIO) -> Iterator[Written]:
        first = file.readline(len(self.header))
        opening = codecs.BOM_UTF8 + self.delimiter.join(_FIRST).encode()
        half_written = b"\n" not in first and not file.read(1) and opening.startswith(first[: len(opening)])
        if first != self.header and not half_written:
            raise _foreign(file, "its header is not the one that this command writes")
        end, record = len(first), b""
        for line in file:
            # No cell holds a carriage return, so only a whole row ends with one.
            record += line
            if not record.endswith(b"\r\n"):
                continue
            end += len(record)
            try:
                cells = next(csv.reader([record.decode()], delimiter=self.delimiter, strict=True))
                row = dict(zip(self.columns, cells, strict=True))
                found = Written(int(row["line"]), row["digest"], bool(row["error"]), end)
            except (ValueError, csv.Error):
                raise _foreign(file, "one of its rows has been changed") from None
            record = b""
            yield found


def format_for(out: Path | None, call: str) -> JsonLines | Table:
    suffix = out.suffix.lower() if out else ""
    if suffix in (".xlsx", ".xls", ".ods", ".parquet", ".gz"):
        raise InputError(f"cannot write {suffix} files: give --out a name that ends in .jsonl, .csv or .tsv")
    return Table(_COLUMNS[call], _DELIMITERS[suffix]) if suffix in _DELIMITERS else JsonLines()


def holds_results(path: Path) -> bool:
    """Whether a batch wrote this file, for any call and in any release, even if it was cut short."""
    with path.open("rb") as file:
        first = file.readline(_LONGEST_ROW)
        file.seek(0)
        with suppress(InputError):
            if first.startswith(b'{"line":'):
                next(JsonLines().written(file), None)
                return True
    return bool(_TABLE_HEADER.match(first))


def skip_done(out: Path, form: JsonLines | Table, jobs: Iterator[Job], digest: Callable[[Job], str]) -> Done:
    """Take from `jobs` those that `out` already holds, checking that each row there came from its job."""
    done = Done()
    with out.open("rb") as file:
        for row in form.written(file):
            if not row.digest.startswith(f"v{VERSION}:"):
                raise InputError(f"cannot resume {out}: another release wrote it, and this one reads version {VERSION}")
            job = next(jobs, None)
            if job is None or (job.line, digest(job)) != (row.line, row.digest):
                where = f"its row {done.rows + 1:,} did not come from {job.place}" if job else "it has more rows"
                raise InputError(
                    f"cannot resume {out}: it was made from another input or with other flags ({where}). "
                    "Leave out --resume to start again."
                )
            done = Done(done.rows + 1, done.failed + row.failed, row.end)
    return done


def _foreign(file: BinaryIO, why: str) -> InputError:
    return InputError(f"cannot resume {file.name}: {why}")


def _id_json(value: object) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    except ValueError:
        # pandas writes a missing id as NaN, which other readers refuse.
        return "null"


def _field(decision: Mapping[str, Any], column: str) -> Any:
    part, _, name = column.rpartition(".")
    value = ((decision[part] or {}) if part else decision).get(name)
    if value and name == "degraded":
        return value["cause"]
    if value is not None and name == "custom_properties":
        return ", ".join(f"{each['name']} ({each['type']})" for each in value)
    return round(value, 4) if isinstance(value, float) else value


def _cell(value: object, delimiter: str) -> object:
    if value is None:
        return ""
    if isinstance(value, int | float) and not isinstance(value, bool) and value >= 0:
        return value
    text = escape_controls(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    text = _INNER_FORMULA[delimiter].sub(r"\g<0>'", text)
    if len(text) > _LONGEST_CELL:
        text = text[:_LONGEST_CELL] + "..."
    starts_formula = text.startswith(("\t", "\n")) or text.lstrip().lstrip("\ufeff\u200b").startswith(_FORMULA_STARTS)
    return f"'{text}" if starts_formula else text
