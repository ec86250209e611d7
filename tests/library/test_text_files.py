import pytest

from unseen import InputError
from unseen._files import open_text


def read(tmp_path, data):
    (path := tmp_path / "file").write_bytes(data)
    with open_text(path) as file:
        return file.read()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "café\r\n", "“5 €”\n", "café\x1a", "a\n%PDF-é\n"])
@pytest.mark.parametrize(
    "before", ["", "a,b\n" * 5000, "a" * (2**20 - 1)], ids=["short", "late", "long line"]
)
def test_the_first_accented_letter_may_come_anywhere(tmp_path, before, text, encoding):
    assert read(tmp_path, (before + text).encode(encoding)) == before + text


def test_mixed_encodings_are_named(tmp_path):
    with pytest.raises(InputError, match=r"mixes encodings.*caf"):
        read(tmp_path, "thé\n".encode() + "café\n".encode("cp1252"))
