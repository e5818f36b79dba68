"""Open a file as people save it: compressed or not, in any encoding, on a disk or in a pipe."""

import codecs
import io
import os
import shutil
import tempfile
import uuid
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from semkin.engine.errors import InputError, LimitError

Source = str | os.PathLike[str]

COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zip")
MOST_EXPANSION = 200
"""How many times its own size an archive may unpack to, once it is past `ALWAYS_UNPACKED`."""
ALWAYS_UNPACKED = 256 << 20
_BLOCK = 1 << 16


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
            source = "/dev/stdin" if os.fspath(path) == "-" else path
            file: IO[bytes] = stack.enter_context(Path(source).open("rb"))
        except FileNotFoundError:
            raise InputError(f"{path}: there is no such file. Check the path.") from None
        except IsADirectoryError:
            raise InputError(f"{path} is a folder. Name a file in it.") from None
        except (OSError, ValueError) as error:
            raise InputError(f"{path} cannot be read: {one_line(error)}.") from None
        if not file.seekable():
            pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, file)
        limit = max(ALWAYS_UNPACKED, MOST_EXPANSION * file.seek(0, os.SEEK_END))

        def unpack() -> IO[bytes]:
            # With no name to go by, xopen judges by content, so a misnamed file still opens.
            os.lseek(file.fileno(), 0, os.SEEK_SET)
            nameless = stack.enter_context(open(file.fileno(), "rb", closefd=False))
            if nameless.peek(4).startswith(b"PK\x03\x04"):
                return _unzipped(nameless, path, limit)
            return xopen(nameless, "rb", threads=0)

        yield io.BufferedReader(_Unpacked(unpack, path, limit), _BLOCK)


@contextmanager
def open_text(path: Source, newline: str | None = None) -> Iterator[IO[str]]:
    """The file's text. As with `open`, every line ends in a line feed unless `newline` is ""."""
    with open_bytes(path) as data, as_text(data, path, newline) as text:
        yield text


@contextmanager
def as_text(
    data: IO[bytes], path: Source, newline: str | None = None, encoding: str | None = None
) -> Iterator[IO[str]]:
    """Decode what `open_bytes` gave, from its start."""
    encoding = encoding or _encoding_of(data, path)
    data.seek(0)
    text = io.TextIOWrapper(data, encoding, newline=newline)
    try:
        yield text
    except UnicodeError:
        raise InputError(
            f"{path} begins as {encoding.removesuffix('-sig')} text, but is cut short or goes on "
            "in another encoding. Save it again as UTF-8."
        ) from None
    finally:
        text.detach()


@contextmanager
def create_text(path: Source) -> Iterator[IO[str]]:
    """Write UTF-8, compressed if the name says so. The file appears whole or not at all."""
    from xopen import xopen

    given = Path(path)
    is_device = given.exists() and not given.is_file()
    target = given.resolve()
    partial = given if is_device else target.with_name(f".{uuid.uuid4().hex}{given.suffix}")
    try:
        with xopen(partial, "wt", threads=0, newline="") as text:
            if not is_device and target.exists():
                shutil.copymode(target, partial)
            yield text
        if not is_device:
            partial.replace(target)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from None
    finally:
        if not is_device and partial.exists():
            partial.unlink()


def _encoding_of(data: IO[bytes], path: Source) -> str:
    """Judge by the first block that is not plain ASCII, however far into the file it is."""
    data.seek(0)
    while (block := data.read(_BLOCK)) and block.isascii() and b"\0" not in block:
        pass
    if not block[-8:].isascii():
        block += data.readline(_BLOCK)
    if b"\0" not in block and _is_utf8(block):
        return "utf-8-sig"

    import chardet

    encoding = chardet.detect(block, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError(f"{path} is not text. Check that it is the right file, and complete.")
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

    def __init__(self, unpack: Callable[[], IO[bytes]], path: Source, limit: int) -> None:
        self._unpack, self._path, self._limit = unpack, path, limit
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
        self._stream, self._position = None, 0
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
        buffer[: len(block)] = block
        return len(block)
