import pytest

from covergen_core.execution.environment.variables import read_env_file
from covergen_core.syntax.text import decode, encode_like

UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
SAVED = pytest.mark.parametrize(
    ("mark", "encoding"),
    [*(("\ufeff", name) for name in UNICODE), *(("", name) for name in (*UNICODE[:3], "cp1252"))],
)


@SAVED
def test_an_env_file_reads_the_same_however_it_was_saved(tmp_path, mark, encoding):
    file = tmp_path / ".env"
    file.write_bytes(f"{mark}CITY=Köln\r\nPORT=5432\r\n".encode(encoding))

    assert read_env_file(file) == {"CITY": "Köln", "PORT": "5432"}


@SAVED
def test_a_source_is_written_back_as_it_was_saved(mark, encoding):
    data = f"{mark}city = 'Köln'\r\n".encode(encoding)

    longer = encode_like(data, decode(data) + "x = 'é'\n")

    assert longer == data + "x = 'é'\r\n".encode(encoding)
