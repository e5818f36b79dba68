import bz2
import gzip
import io
import lzma
import os
import zipfile

import pytest

from semkin.engine.errors import InputError, LimitError
from semkin.loaders import files
from semkin.loaders.files import open_text, reading, suffix_of
from semkin.loaders.output import create_bytes

TEXT = "Getränk;Käse\nObst;Äpfel\n"


def text_of(path):
    with open_text(path) as text:
        return text.read()


def zipped(content, names=("one.csv",)):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, content)
    return packed.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zipped]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end(write, encoding, ending):
    assert text_of(write("a.csv", TEXT.replace("\n", ending).encode(encoding))) == TEXT


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("собака,кошка\nмашина,автомобиль\n", "cp1251"),
        ("Łódź,żółty pies\nksiążka,gęś\n", "cp1250"),
        ("犬,猫\n自動車,くるま\n", "cp932"),
    ],
)
def test_other_scripts(write, text, encoding):
    assert text_of(write("a.csv", text.encode(encoding))) == text


@pytest.mark.parametrize(
    "cell", ["5 µg", "Straße", "20 °C", "it’s", "naïve", "Acme®", "±5", "m² ½", "£5 €6"]
)
def test_one_accent_in_a_short_file(write, cell):
    text = f"a,b\n{cell},dose\nx,y\n"
    assert text_of(write("a.csv", text.encode("cp1252"))) == text


def test_a_stray_nul_leaves_utf8_as_it_is(write):
    assert text_of(write("a.txt", "violin\ncafé au lait\0\n")) == "violin\ncafé au lait\0\n"


def test_a_folders_notes_are_counted(write):
    paths = [write(f"{number}.txt", TEXT.encode("cp1252")) for number in range(12)]
    with reading(paths) as notes:
        assert {text_of(path) for path in paths * 2} == {TEXT}
    assert list(notes)[10:] == ["2 more notes on guessed encodings are not listed."]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(write, encoding):
    text = "dog;cat\n" * 50_000 + TEXT
    assert text_of(write("a.csv", text.encode(encoding))) == text


def test_mixed_encodings_are_refused(write):
    path = write("a.csv", (TEXT * 9000).encode() + TEXT.encode("cp1252"))
    with pytest.raises(InputError, match="another encoding"):
        text_of(path)


@pytest.mark.parametrize("pack", PACKERS)
def test_compression_is_told_by_content(write, pack):
    assert text_of(write("misnamed.txt", pack(TEXT.encode()))) == TEXT


def test_a_file_that_the_browser_already_unpacked(write):
    assert text_of(write("a.csv.gz", TEXT)) == TEXT


@pytest.mark.parametrize("pack", PACKERS)
def test_a_cut_archive(write, pack):
    with pytest.raises(InputError, match="cut short"):
        text_of(write("a.gz", pack(TEXT.encode() * 99)[:-12]))


@pytest.mark.parametrize("pack", PACKERS)
def test_archives_are_bounded(write, monkeypatch, pack):
    monkeypatch.setattr(files, "ALWAYS_UNPACKED", 1 << 20)
    with pytest.raises(LimitError, match="unpack it first"):
        text_of(write("a.gz", pack(b"a" * (2 << 20))))


def test_what_cannot_be_opened(write, tmp_path):
    for path, message in [
        (tmp_path / "absent", "no such file"),
        (tmp_path, "is a folder"),
        (write("two.zip", zipped(b"a", ["a", "b"])), "holds 2 files"),
        (write("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256))), "not text"),
    ]:
        with pytest.raises(InputError, match=message):
            text_of(path)


def test_a_pipe():
    out, into = os.pipe()
    os.write(into, TEXT.encode("cp1252"))
    os.close(into)
    assert text_of(f"/dev/fd/{out}") == TEXT
    os.close(out)


def test_a_failed_write_leaves_the_old_file(write, tmp_path):
    path = write("a.csv", "old")

    def fail():
        with create_bytes(path) as file:
            file.write(b"new")
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("a.csv", "old")]


def test_writing_compresses_by_name(tmp_path):
    with create_bytes(tmp_path / "a.csv.gz") as file:
        file.write(TEXT.encode())
    assert gzip.decompress((tmp_path / "a.csv.gz").read_bytes()).decode() == TEXT
    assert suffix_of("a.CSV.gz") == ".csv"
