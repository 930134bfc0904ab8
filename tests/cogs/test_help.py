import re

import pytest

from engine.model.tables import standard_tables
from engine.rulesets.registry import OPTIONS, RULE_SETS
from games import manual
from tests.cogs.panel.hands import Hand
from tests.examples import obey
from tests.reference import SUBCOMMAND, help_pages, slash_commands
from tests.tabletop import begin, say

PAGES = [page for name in manual.BOOKS for page in manual.book(name).values()]
PARTS = [part for page in PAGES for part in manual.parts(page, standard_tables())]


@pytest.mark.parametrize(("sheet", "label"), [part for part in PARTS if part.label not in (None, "", "dice")])
def test_each_example_sheet_is_obeyed(sheet, label):
    obey(label, sheet)


async def test_each_example_roll_is_rolled(channel, alice):
    (rolls,) = (part.text for part in PARTS if part.label == "dice")
    for dice in rolls.splitlines():
        assert " = **" in await say(alice, channel, "roll", dice=dice)


def test_tables_and_examples_fit_a_phone():
    assert max(len(line) for part in PARTS if part.label is not None for line in part.text.splitlines()) <= 36


def test_each_rule_set_and_option_has_a_page():
    assert {*RULE_SETS, *OPTIONS} <= manual.book("rules").keys()
    assert {f"tactics-{name}" for name in RULE_SETS} <= manual.book("help").keys()


def test_the_manuals_glossary_and_tactics_are_those_of_help():
    for path, text in help_pages().items():
        assert path.read_text(encoding="utf-8") == text, "run: python -m tests.reference"


async def test_help_names_every_command_and_no_other(database):
    commands = {
        f"{command['name']} {option['name']}" if option.get("type") == SUBCOMMAND else command["name"]
        for command in await slash_commands(database)
        for option in command["options"] or [{}]
    }
    named = {name for page in PAGES for name in re.findall(r"`/([a-z ]+)`", page.text)}
    assert not commands - named - {"help"}
    groups = {name.split()[0] for name in commands}
    assert not {name for name in named - commands - groups if name.removeprefix("rules ") not in manual.book("rules")}


@pytest.mark.parametrize("name", manual.BOOKS)
async def test_every_page_is_one_short_message_reached_by_menu(channel, alice, name):
    hand = Hand(alice, await alice.slash(channel, name))
    for page in manual.book(name).values():
        result = await hand.pick(page.menu, page.title)
        assert hand.text.startswith(f"**{page.title}**")
        assert len(hand.text) < 1200
        assert not result.followups


@pytest.mark.parametrize(
    ("command", "typed", "title"),
    [
        ("help", " ORDERS ", "Typed orders"),
        ("help", "gravity", "Planets and orbits"),
        ("rules", "path fire", "Option: path-fire"),
        ("rules", "parabattery", "Option: ion-power"),
        ("help", "how do I move?", "Goals"),
        ("help", "surrender", "Starting a battle"),
        ("help", "adf", "Glossary: ships"),
        ("help", "tactics", "Tactics: vector"),
        ("help", "classic tactics", "Tactics: classic"),
        ("rules", "zzz", "no page on"),
    ],
)
async def test_topics_are_found_as_people_type_them(channel, alice, command, typed, title):
    assert title in await say(alice, channel, command, topic=typed)


async def test_rules_are_those_of_the_channels_battle(channel, alice):
    tables = (await alice.slash(channel, "battle new"), await alice.slash(channel, "gm tables"))[1]
    changed = (await tables.response.attachments[0].read()).replace(b"[75, 60, 75,", b"[77, 60, 75,")
    await alice.slash(channel, "gm tables", file=("tables.toml", changed))
    await begin(channel, alice, {"UPF": [alice], "Sathar": []}, rules="newtonian")
    assert "Newtonian rules" in await say(alice, channel, "rules")
    assert "LC  77  60  75  75  75 *25" in await say(alice, channel, "rules", topic="combat")
    assert "92-97   navigation" in await say(alice, channel, "rules", topic="damage")
