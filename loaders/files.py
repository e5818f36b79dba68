"""Open a file as people save it: compressed or not, in any encoding, on a disk or in a pipe."""

import codecs
import io
import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from semkin.engine.errors import InputError, LimitError
from semkin.engine.messages import Message, Option
from semkin.loaders.notes import Notes, gathering, note

Source = str | os.PathLike[str]

COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zip")
SHEET_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
PARQUET_START = b"PAR1"
MOST_EXPANSION = 200
"""How many times its own size an archive may unpack to, once it is past `ALWAYS_UNPACKED`."""
ALWAYS_UNPACKED = 32 << 20
MOST_LINES_A_BYTE, ALWAYS_UNPACKED_LINES = 10, 1_000_000
"""The same in lines, since a short one costs far more memory than its bytes."""
_BLOCK = 1 << 16
_FEWEST_TELLING = 3
"""With fewer distinct bytes beyond ASCII, nothing tells one language's code page from another's."""
_COMMONEST = ["cp1252", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"]

_chosen_encoding: ContextVar[str | None] = ContextVar("encoding", default=None)


@contextmanager
def reading(
    sources: Iterable[Source | None], encoding: str | None = None, sheet: str | None = None
) -> Iterator[Notes]:
    """Wrap a load or a command. Text is in the user's `encoding`, and readers' notes are gathered.

    An `encoding` or a `sheet` that applies to none of the sources is refused.
    """
    paths = list(filter(None, sources))
    if sheet is not None and not any(s is None or s in SHEET_STARTS for s in map(_start, paths)):
        raise needless(Option("sheet"), "workbooks", paths)
    if encoding is not None and set(map(_start, paths)) <= {*SHEET_STARTS, PARQUET_START}:
        raise needless(Option("encoding"), "text files", paths)
    token = _chosen_encoding.set(None if encoding is None else _codec(encoding))
    try:
        with gathering() as notes:
            yield notes
    finally:
        _chosen_encoding.reset(token)


def _start(path: Source) -> bytes | None:
    """None for a folder, which may hold any format, and a pipe, which can be read only once."""
    if is_stdin(path) or not os.path.isfile(path):  # noqa: PTH113
        return None
    with open_bytes(path) as data:
        return data.read(4)


def needless(option: Option, kind: str, paths: list[Source]) -> InputError:
    fault = f"{paths[0]} is not one" if len(paths) == 1 else "none is given"
    return InputError(option, f" is for {kind}, and {fault}. Leave it out.")


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
        name = codecs.lookup(encoding).name
    except (LookupError, TypeError, ValueError):
        raise InputError(
            Option("encoding"),
            f" takes a name such as utf-8, windows-1252 or shift-jis, not {repr(encoding)[:40]}.",
        ) from None
    return "utf-8-sig" if name == "utf-8" else name


def is_stdin(path: Source) -> bool:
    return os.fspath(path) == "-"


def suffix_of(path: Source) -> str:
    """The lower-case suffix that names the format: ".obo" for hp.OBO.gz."""
    name = Path(Path(path).name.lower())
    return Path(name.stem).suffix if name.suffix in COMPRESSED else name.suffix


def one_line(error: object) -> str:
    """A library's message, cut to fit in one of ours."""
    text = "".join(c for c in " ".join(str(error)[:1000].split()) if c.isprintable())
    return text[:200].rstrip(".") or type(error).__name__


def malformed(place: object, fault: str) -> InputError:
    return InputError(f"{place}: {fault}. Fix it, or get a whole copy.")


@contextmanager
def open_bytes(path: Source) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked. `seek(0)` reads them again, even from a pipe. "-" is stdin."""
    from xopen import xopen

    with ExitStack() as stack:
        try:
            file: IO[bytes] = (
                sys.stdin.buffer if is_stdin(path) else stack.enter_context(Path(path).open("rb"))
            )
        except FileNotFoundError:
            raise InputError(f"{path}: there is no such file. Check the path.") from None
        except IsADirectoryError:
            raise InputError(f"{path} is a folder. Name a file in it.") from None
        except (OSError, ValueError) as error:
            raise InputError(f"{path} cannot be read: {one_line(error)}.") from None
        if is_stdin(path) or not file.seekable():
            pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, file)
        size = file.seek(0, os.SEEK_END)
        limit = max(ALWAYS_UNPACKED, MOST_EXPANSION * size)
        most_lines = max(ALWAYS_UNPACKED_LINES, MOST_LINES_A_BYTE * size)

        def unpack() -> IO[bytes]:
            # With no name to go by, xopen judges by content, so a misnamed file still opens.
            os.lseek(file.fileno(), 0, os.SEEK_SET)
            nameless = stack.enter_context(open(file.fileno(), "rb", closefd=False))
            if nameless.peek(4).startswith(b"PK\x03\x04"):
                return _unzipped(nameless, path, limit)
            return xopen(nameless, "rb", threads=0)

        yield io.BufferedReader(_Unpacked(unpack, path, limit, most_lines), _BLOCK)


@contextmanager
def open_text(path: Source, newline: str | None = None) -> Iterator[IO[str]]:
    """The file's text. As with `open`, every line ends in a line feed unless `newline` is ""."""
    with open_bytes(path) as data, as_text(data, path, newline) as text:
        yield text


@contextmanager
def as_text(
    data: IO[bytes], path: Source, newline: str | None = None, encoding: str | None = None
) -> Iterator[IO[str]]:
    """Decode what `open_bytes` gave, from its start. `encoding` is one that the file declares."""
    chosen = _chosen_encoding.get()
    encoding = chosen or encoding or _encoding_of(data, path)
    data.seek(0)
    text = io.TextIOWrapper(data, encoding, newline=newline)
    try:
        yield text
    except UnicodeEncodeError:
        raise  # The caller failed to write, which is no fault of this file.
    except UnicodeError:
        name = encoding.removesuffix("-sig")
        fault = f"begins as {name} text, but is cut short or goes on in another encoding"
        raise InputError(
            f"{path} {f'is not {name} text' if chosen else fault}. Save it again as UTF-8, or "
            "name its encoding with ",
            Option("encoding"),
            ".",
        ) from None
    finally:
        text.detach()


def _encoding_of(data: IO[bytes], path: Source) -> str:
    """Judge by the first block that is not plain ASCII, however far into the file it is."""
    data.seek(0)
    while (block := data.read(_BLOCK)) and block.isascii() and b"\0" not in block:
        pass
    if not block[-8:].isascii():
        block += data.readline(_BLOCK)
    if not (b"\0" in block and block.isascii()) and _is_utf8(block):  # UTF-16 can pass for ASCII.
        return "utf-8-sig"

    import chardet

    # Among every encoding in history, one can be found in which a few accents are anything.
    is_scant = len({byte for byte in block if byte > 127}) < _FEWEST_TELLING
    encoding = chardet.detect(
        block,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        include_encodings=_COMMONEST if is_scant else None,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise InputError(f"{path} is not text. Check that it is the right file, and complete.")
    if not encoding.lower().startswith("utf"):
        guess = f"{path}: the encoding is guessed to be {encoding}. If letters are wrong, give "
        note(Message(guess, Option("encoding"), "."), "guessed encodings")
    return encoding


def _is_utf8(block: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(block)
    except UnicodeDecodeError:
        return False
    return True


def _unzipped(file: IO[bytes], path: Source, limit: int) -> IO[bytes]:
    """The one file in a zip archive. A workbook is a zip archive too, and stays packed."""
    archive = zipfile.ZipFile(file)
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise _too_large(path, limit)
    names = [name for name in archive.namelist() if not name.endswith("/")]
    if {"[Content_Types].xml", "mimetype"}.intersection(names):
        file.seek(0)
        return file
    names = [name for name in names if not Path(name).name.startswith(".")]
    if len(names) != 1:
        raise InputError(f"{path} holds {len(names)} files. Unpack it, and name what you want.")
    return archive.open(names[0])


def _too_large(path: Source, limit: int) -> LimitError:
    return LimitError(
        f"{path} unpacks to over {limit >> 20:,} MB and {MOST_EXPANSION} times its size. "
        "If you trust it, unpack it first."
    )


class _Unpacked(io.RawIOBase):
    """A stream that stops at a limit, and turns every decompressor's errors into ours."""

    def __init__(
        self, unpack: Callable[[], IO[bytes]], path: Source, limit: int, most_lines: int
    ) -> None:
        self._unpack, self._path, self._limit = unpack, path, limit
        self._most_lines, self._lines = most_lines, 0
        self._stream: IO[bytes] | None = None
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if offset or whence != os.SEEK_SET:
            raise io.UnsupportedOperation("only seek(0) is possible")
        self._stream, self._position, self._lines = None, 0, 0
        return 0

    def readinto(self, buffer: Any) -> int:
        try:
            self._stream = self._stream or self._unpack()
            block = self._stream.read(len(buffer))
        except InputError:
            raise
        except Exception as error:  # The decompressors share no error class.
            raise InputError(
                f"{self._path} is cut short or damaged ({one_line(error)}). Get a whole copy."
            ) from None
        self._position += len(block)
        if self._position > self._limit:
            raise _too_large(self._path, self._limit)
        self._lines += block.count(b"\n") or block.count(b"\r")
        if self._lines > self._most_lines:
            raise LimitError(
                f"{self._path} unpacks to over {self._most_lines:,} lines, and "
                f"{MOST_LINES_A_BYTE} for each of its bytes. If you trust it, unpack it first."
            )
        buffer[: len(block)] = block
        return len(block)
