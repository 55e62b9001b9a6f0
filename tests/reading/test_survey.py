import pytest

from homerange.reading.parse.text import BLOCK, decode, surveyed

LONG = "x" * (BLOCK - 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("text", ["a", "a\r\nPeña\r\n", LONG + "ñ\nb", LONG + "\n\nñ"], ids=len)
def test_a_survey_in_blocks_agrees_with_the_whole_text(text, encoding, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(text.encode(encoding))
    opening, found, lines = surveyed(path, None, 20)
    assert found == decode(path.read_bytes())[1]
    assert opening.removeprefix("\ufeff")[:19] == text[:19]
    assert lines == len(text.splitlines())
