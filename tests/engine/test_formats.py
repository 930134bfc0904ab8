"""What is stored keeps its names, and what an earlier format stored is shown as it was."""

from typing import get_args

import msgspec
import pytest

from engine import referee
from engine.model.battle import load, save
from engine.model.events import Event, StoredEvent
from engine.model.notes import Code
from engine.model.orders import Order, StoredOrder
from engine.model.upgrades import UPGRADES
from engine.reports.detail import event_words
from engine.reports.notes import WORDINGS
from engine.reports.stops import private_notes
from tests.engine.referee.support import battle, ship

RELEASED_TAGS = {
    StoredEvent: "Moved Fired Damaged Gone Launched Arrived Stressed Repaired Noted Warned Announced",
    StoredOrder: """Speed Forward Turn Face Burn Trim Skim Steady Drop Place Sow Intercept HoldRange Match FaceShip Dock
        Follow Screen Goto Stop Orbit Flee Coast Fire Limits Icm Cover Evade Raise Mask ShootSeekers LaunchSeeker
        LaunchFighters Wake Repair Stress Window Reactor Search Initiative Clear""",
}


@pytest.fixture
def duel():
    return battle("vector", ship("U1"), ship("S1", at=(0, -50)))


def upgraded(event):
    UPGRADES[1].event(event)
    return msgspec.convert(event, StoredEvent)


def leaves(family):
    return [leaf for member in family.__subclasses__() for leaf in leaves(member)] or [family]


@pytest.mark.parametrize(("family", "union"), [(Event, StoredEvent), (Order, StoredOrder)])
def test_every_kind_can_be_stored_and_keeps_its_released_tag(family, union):
    assert set(leaves(family)) <= set(get_args(union))
    assert {member.__struct_config__.tag for member in get_args(union)} >= set(RELEASED_TAGS[union].split())


def test_every_note_has_words():
    assert set(WORDINGS) == set(get_args(Code))


def test_a_battle_in_another_format_is_not_taken_for_this_one(duel):
    with pytest.raises(msgspec.ValidationError, match="format"):
        load(msgspec.json.encode(msgspec.json.decode(save(duel)) | {"format": 1}))


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ({"type": "Noted", "tag": "U1", "topic": "dock", "text": "docked at {U4}"}, "U1 docked at {U4}."),
        ({"type": "Warned", "tag": "U1", "text": "had no thrust left to burn"}, "U1 had no thrust left to burn."),
        ({"type": "Announced", "text": "UPF conceded."}, "UPF conceded."),
    ],
)
def test_a_stored_sentence_is_shown_as_it_was(duel, stored, shown):
    assert event_words(referee.view(duel, "UPF"), upgraded(stored)) == shown


def test_stored_mines_still_share_a_line(duel):
    laid = {"type": "Noted", "tag": "U1", "topic": "laid", "audience": ["UPF"]}
    events = [upgraded(laid | {"text": f"laid a mine at {number},1"}) for number in range(3)]
    assert private_notes(referee.view(duel, "UPF"), events) == ["U1 laid 3 mines."]


def test_a_stored_gunners_name_becomes_a_figure():
    odds = {"note": "the computer fires; Ilsa Voss would start from 45"}
    UPGRADES[1].event({"odds": odds})
    assert odds["note"] == ["computer-fires", {"gunner": "Ilsa Voss", "base": 45}]
