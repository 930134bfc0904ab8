import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogs.shared import File, Message, block, bold, choices, code, lines, mention
from cogs.shared.messages import pages
from cogs.shared.text import FENCE, escape, paginate, width, with_names

awkward = st.lists(
    st.tuples(st.sampled_from(["a", " ", "\n", "\\", "*", "`", "🚀", "word ", "a line\n"]), st.integers(1, 900)),
    max_size=12,
).map(lambda runs: "".join(piece * times for piece, times in runs))


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("*a* _b_ ~~c~~ ||d|| `e`", r"\*a\* \_b\_ \~\~c\~\~ \|\|d\|\| \`e\`"),
        ("@everyone", "@\u200beveryone"),
        ("<@&123> <#4> <t:0>", r"\<@&123> \<#4> \<t:0>"),
        ("[free](https://example.com)", r"[free]\(https://example.com)"),
        ("# a\n> b\n-# c\n- d\n7. e", "\\# a\n\\> b\n\\-# c\n\\- d\n7\\. e"),
        ("- a", r"\- a"),
        (" 12. a", r" 12\. a"),
        ("range <= 4, [3, 4] -5", "range <= 4, [3, 4] -5"),
    ],
)
def test_plain_text_is_shown_literally(typed, sent):
    assert escape(typed).markdown == sent


def test_only_markup_carries_formatting():
    assert lines(bold("a*"), None, mention(7) + " _").markdown == "**a\\***\n<@7> \\_"
    assert code("a`b").markdown == "a\\`b"
    assert block("````").markdown.count(FENCE) == 2
    with pytest.raises(TypeError):
        f"{bold('a')}"


@given(awkward)
def test_pages_fit_and_drop_nothing(typed):
    found = paginate(escape(typed).markdown)
    assert all(width(page) <= 2000 for page in found)
    shown = "".join(re.sub(r"\\(.)", r"\1", page) for page in found)
    assert "".join(shown.split()) == "".join(typed.split())


@given(awkward, awkward)
def test_a_code_block_is_closed_on_every_page(before, inside):
    found = paginate(lines(before, block(inside), "after").markdown)
    assert all(width(page) <= 2000 and page.split("\n").count(FENCE) in (0, 2) for page in found)
    assert sum(page.count("🚀") for page in found) == (before + inside).count("🚀")


def test_a_very_long_reply_keeps_its_ends_and_is_attached_whole():
    text = "\n".join(f"shot_{number}" for number in range(5000)) + "\nTotal 42"
    found = pages(Message(text, files=[File("map.png", b"")] * 10))
    assert len(found) <= 5 and all(len(page.files) <= 10 for page in found)
    assert found[2].content.endswith("Total 42")
    assert found[-1].files[-1].content.decode() == text


def test_names_take_the_place_of_real_mentions_only():
    text = lines(mention(7), "<@7>", code("<@7>"), block("<@7>"), mention(8))
    named = with_names(text, {7: "\u202e_x_ https://a.b"}).markdown
    assert named == "@\\_x\\_ https:/\u200b/\u200ba.b\n\\<@7>\n`<@7>`\n```\n<@7>\n```\n<@8>"


def test_the_last_of_42_targets_can_still_be_picked():
    targets = {f"S{number}": "Doomfist" for number in range(42, 0, -1)}
    assert len(choices(targets, "")) == 25
    assert choices(targets, "s1")[0].value == "S1"
