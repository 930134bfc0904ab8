"""Every ruling in the manual has a test, which cites it in its name: `test_halved_damage_rounds_up_k2`."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def rulings_in(text):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)
    return set(re.findall(r"(?<![\w-])[ABCDGKW][0-9]{1,2}\b", prose))


def cited_in(source):
    """Only a name counts, since a ship's tag can look like a ruling's number."""
    names = re.findall(r"^(?:async )?def test_(\w+)", source, flags=re.MULTILINE)
    return {word.upper() for name in names for word in name.split("_")}


def text_of(*paths):
    return "\n".join(path.read_text("utf-8") for path in paths)


def test_every_ruling_in_the_manual_is_cited_by_a_test():
    manual = rulings_in(text_of(*ROOT.glob("docs/**/*.md"), ROOT / "data" / "rules.toml"))
    assert {ruling[0] for ruling in manual} == set("ABCDGKW")
    assert sorted(manual - cited_in(text_of(*ROOT.glob("tests/**/test_*.py")))) == []


def test_rulings_are_found_in_tables_and_sentences_but_not_in_examples():
    assert rulings_in("| K2 | Halves (B9, B10). | A21, K11 |\n`d100 D1`, Cortex-A78") == {
        "K2",
        "B9",
        "B10",
        "A21",
        "K11",
    }


def test_only_the_name_of_a_test_cites_a_ruling():
    cited = cited_in('def test_k1_range():\n    ship("A1")  # B2\nasync def test_masks_g10():\ndef helper_c3():')
    assert cited & {"K1", "A1", "B2", "G10", "G1", "C3"} == {"K1", "G10"}
