"""The files of a corpus or a collection: which there are, their names, and the columns of text."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, NoReturn

from semkin.engine.errors import InputError
from semkin.engine.messages import Option, some_of
from semkin.loaders.files import Source, suffix_of
from semkin.loaders.notes import note
from semkin.loaders.tables.reader import TABLE_SUFFIXES, Table

TEXT_COLUMNS = (
    *("text", "body", "content", "snippet", "sentence", "paragraph", "passage", "document"),
    *("article", "abstract", "description", "review", "comment", "message", "note", "notes"),
)
TABLES = (*TABLE_SUFFIXES, ".json")
_PLAIN = ("", ".txt", ".text", ".md", ".markdown", ".rst", ".log")
_NOT_PLAIN = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".pptx", ".html", ".htm", ".tar")
_WORDS_IN_PROSE = 5
_MOST_COLUMNS_NAMED = 20


@dataclass(frozen=True)
class Renamed:
    """A file that is stored under one name and known by another, as an upload is."""

    path: str
    name: str

    def __fspath__(self) -> str:
        return self.path


class SourceFile(NamedTuple):
    path: Path
    name: str
    """In a folder, its path from the folder's own name on."""
    is_in_folder: bool


def files_in(
    source: Source, skipped: list[str], tables: Sequence[str] = TABLES
) -> Iterator[SourceFile]:
    """A folder's files that are neither text nor `tables` are added to `skipped`."""
    top = Path(source)
    if not os.path.isdir(top):  # noqa: PTH112 - Path raises an error for too long a name
        if suffix_of(top) in _NOT_PLAIN:
            raise InputError(f"{top} is not plain text. Save it as .txt, or unpack it.")
        yield SourceFile(top, source.name if isinstance(source, Renamed) else top.name, False)
        return
    is_empty = True
    for folder, folders, names in os.walk(top, onerror=_unreadable):
        folders[:] = sorted(filter(_is_shown, folders))
        links = [name for name in folders if Path(folder, name).is_symlink()]  # Never followed.
        for path in (Path(folder, name) for name in sorted(filter(_is_shown, names + links))):
            name = Path(top.resolve().name, path.relative_to(top)).as_posix()
            is_special = path.exists() and not path.is_file()
            if suffix_of(path) in (*_PLAIN, *tables) and not is_special:
                is_empty = False
                yield SourceFile(path, name, True)
            else:
                skipped.append(name)
    if is_empty:
        raise InputError(f"{top} holds no .txt, .md or table files. Name the files to load.")


def _is_shown(name: str) -> bool:
    """Not a hidden file, nor the lock that Office keeps beside an open one."""
    return not name.startswith((".", "~$", "__MACOSX"))


def _unreadable(error: OSError) -> NoReturn:
    raise InputError(f"{error.filename} cannot be read: {error.strerror}.")


def refuse_options(applying_to: str, **options: object) -> None:
    """Raise an error if any of these, which are of no use to this load, was given."""
    for name, value in options.items():
        if value not in (None, (), []):
            option = Option(name, value if isinstance(value, bool) else None)
            raise InputError(option, f" is for {applying_to}, and there is none. Leave it out.")


def headings_of(table: Table, columns: Sequence[int]) -> str:
    names = [repr(table.columns[column][:40] or str(column + 1)) for column in columns]
    return some_of(names, most=_MOST_COLUMNS_NAMED)


def doubt_other_text(table: Table, others: Sequence[int]) -> None:
    """After the columns of text were guessed, name any of the others that reads like one."""

    def is_prose(column: int) -> bool:
        cells = table.cells(column)
        return bool(cells) and sum(len(c.split()) for c in cells) >= _WORDS_IN_PROSE * len(cells)

    if prose := list(filter(is_prose, others)):
        doubt = f"there seems to be more text in {headings_of(table, prose)}. To read it, name each"
        table.guessed(doubt, " column of text with ", Option("text"), ".")


def report_use(table: Table, used: int, rows: int, roles: dict[str, Sequence[int]]) -> None:
    """Say what was made of each column. `roles` has such keys as "text from"."""
    table.roles = {column: role.split()[0] for role, at in roles.items() for column in at}
    unused = sorted(set(range(len(table.columns))).difference(*roles.values()))
    listed = roles | {"left out": unused}
    parts = [f"{role} {headings_of(table, at)}" for role, at in listed.items() if at]
    count = f"{rows:,} row{'s' * (rows != 1)}"
    share = count if used == rows else f"{used:,} of {count}"
    note(f"{table.path}: {share}; {'; '.join(parts)}.", "the columns of tables")
