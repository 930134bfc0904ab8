"""Brings what an earlier version stored up to the present format, one step for each version.

A step changes plain JSON data in place. It never uses the model's classes, which go on changing after it is written.
"""

import re
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

Plain = dict[str, Any]


class Upgrade(NamedTuple):
    """The step from one format to the next, with a function for each kind of stored record."""

    battle: Callable[[Plain], None]
    event: Callable[[Plain], None]
    campaign: Callable[[Plain], None]
    tables: Callable[[Plain], None]
    world: Callable[[Plain], None]  # a campaign's public part, as a queued bulletin holds it
    page: Callable[[Plain], None]  # the news and ledger of a past round


def _text_note(text: str, **figures: str) -> list[object]:
    return ["text", {"text": text, **figures}]


_GUNNER_NOTES = {
    "gunner-fires": re.compile(r"(.*) fires; the computer's base would be (-?[0-9]+)"),
    "computer-fires": re.compile(r"the computer fires; (.*) would start from (-?[0-9]+)"),
}


def _odds_from_1(odds: Plain) -> None:
    """A gunner's name is taken out of its sentence, so that it can still be erased when its player asks."""
    text = odds.pop("note", "")
    for code, wording in _GUNNER_NOTES.items():
        if found := wording.fullmatch(text):
            odds["note"] = [code, {"gunner": found[1], "base": int(found[2])}]


# Format 1 had these facts about its weapons in the code, and not in the tables.
_WEAPON_COLUMNS_OF_2: dict[str, Plain] = {
    "LC": {"words": ["laser cannon", "laser cannons"], "piloted": True},
    "LB": {"words": ["laser battery", "laser batteries"]},
    "PB": {"words": ["proton battery", "proton batteries"]},
    "EB": {"words": ["electron battery", "electron batteries"]},
    "DC": {"words": ["disruptor cannon", "disruptor"], "piloted": True},
    "LP": {"words": ["laser piston", "piston"]},
    "T": {"words": ["torpedo", "torpedoes", "torpedos", "torp", "torps"], "strays": True, "evaded_as": "torpedo"},
    "AR": {"words": ["assault rocket", "assault rockets"], "piloted": True, "evaded_as": "missile"},
    "RB": {"words": ["rocket battery", "rocket batteries"], "evaded_as": "missile"},
    "M": {"words": ["mine", "mines"], "evaded_as": "missile"},
    "S": {"words": ["seeker", "seekers"], "evaded_as": "seeker"},
}


def _tables_from_1(tables: Plain) -> None:
    tables["format"] = 2
    for code, weapon in tables["weapons"].items():
        for column, value in _WEAPON_COLUMNS_OF_2.get(code, {}).items():
            weapon.setdefault(column, value)


def _crew_from_1(crew: Plain) -> None:
    """A crew's level was not stored, but it shows at any station that no character has taken."""
    for station, figure, per_level in (("pilot", "forward", 5), ("engineer", "repair", 10)):
        if station not in crew.get("names", {}) and crew.get(figure):
            crew["level"] = crew[figure] // per_level


def _battle_from_1(battle: Plain) -> None:
    _tables_from_1(battle["tables"])
    battle["format"], battle["revision"] = 2, 1
    for ship in battle["ships"].values():
        _crew_from_1(ship.get("crew", {}))
    battle.pop("in_range", None)
    if battle.get("news"):
        battle["news"] = _text_note(battle["news"])
    for shot in (*battle.get("volley", ()), *(hit["shot"] for hit in battle.get("hits", ()))):
        _odds_from_1(shot["odds"])


def _event_from_1(event: Plain) -> None:
    """Format 1 stored notes as sentences."""
    if "odds" in event:
        _odds_from_1(event["odds"])
    if "topic" in event:
        text, topic = event.pop("text"), event.pop("topic")
        event["note"] = _text_note(text, topic="mine" if text.startswith("laid a mine") else topic)
    elif "text" in event:
        event["note"] = _text_note(event.pop("text"))


def _page_from_1(page: Plain) -> None:
    """Each item of news and each line of a ledger ended with its sentence."""
    for row in (*page.get("news", ()), *page.get("ledger", ())):
        row[-1] = _text_note(row[-1])


def _world_from_1(world: Plain) -> None:
    _page_from_1(world)
    # Its captains gave their orders when a first try at a route could not kill.
    world["catalogue"]["travel"]["first_try_loss"] = 0
    # They also counted on being asked again in the next round.
    world["settings"]["idle_rounds"] = 1
    world["settings"].setdefault("slips", 3)
    world.pop("victors", None)
    if outcome := world.get("outcome"):
        outcome["why"] = _text_note(outcome["why"])


def _campaign_from_1(campaign: Plain) -> None:
    campaign["format"] = 2
    campaign["changes"] = [_text_note(text) for text in campaign.get("changes", ())]
    victors = campaign["world"].get("victors", {})
    _world_from_1(campaign["world"])
    for name, side in campaign["sides"].items():
        _page_from_1(side)
        for fleet in side.get("fleets", ()):
            is_in_system = not (fleet.get("voyage") or fleet.get("deep"))
            if is_in_system and victors.get(fleet["at"], name) != name:
                fleet["retreating"] = True


# Each step is listed by the format that it starts from.
UPGRADES = {1: Upgrade(_battle_from_1, _event_from_1, _campaign_from_1, _tables_from_1, _world_from_1, _page_from_1)}
FORMAT = max(UPGRADES) + 1
Format = Annotated[int, Meta(ge=FORMAT, le=FORMAT)]
# These are what a step may raise on data that is damaged.
DAMAGE = (AttributeError, LookupError, TypeError, ValueError)
