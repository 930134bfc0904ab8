"""Uploads as people really save them. Every kind of file is read by the one function."""

import pytest

from engine.common.refusal import Refusal
from engine.common.user_input import read_toml

FILE = 'name = "Pelor II"\nhull = 40\n'


def read(text):
    return read_toml(text.encode(), dict[str, str | int], "file")


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u2009", "\u3000"])
def test_any_space_reads_as_a_space(space):
    assert read(space + FILE.replace(" ", space)) == {"name": "Pelor II", "hull": 40}


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_any_line_ending_is_read(ending):
    assert read(FILE.replace("\n", ending)) == {"name": "Pelor II", "hull": 40}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\ufeff\n", "is empty"),
        (f"```toml\n{FILE}```\n", "Markdown code fence"),
        (f"Here is the file:\n\n```\n{FILE}```", "Markdown code fence"),
        (FILE.replace("40", "−40"), "line 2.*minus sign"),
        (FILE.replace("hull", "\u200bhull"), "line 2.*zero width space"),
        (FILE.replace(" = 40", ": 40"), "line 2.*Write lines like"),
    ],
)
def test_a_file_that_is_not_toml_gets_its_true_cause(text, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        read(text)
    assert "quotes" not in str(refused.value)
