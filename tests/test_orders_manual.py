import re
from pathlib import Path

import pytest

from engine.orders.grammar import keywords
from tests.examples import obey

PAGE = (Path(__file__).parents[1] / "docs" / "orders.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^\| ([a-z+-]+) \| `(\w+:[^`]+)`", PAGE, re.MULTILINE)
EXAMPLES += re.findall(r"^```(.+)\n([^`]+)```", PAGE, re.MULTILINE)


@pytest.mark.parametrize(("label", "sheet"), EXAMPLES)
def test_each_example_is_obeyed(label, sheet):
    obey(label, sheet)


def test_every_word_of_the_language_is_on_the_page():
    assert not {word for word in keywords() if word.isalpha()} - set(re.findall("[a-z]+", PAGE))
