"""What the menus and forms of the party's panel offer."""

from typing import Literal, NamedTuple

from discord import SelectOption

from cogs.shared.controls import MOST_OPTIONS
from engine.party import offers
from games.parties.access import PartyView

Question = Literal["encounter", "check", "purse", "xp", "wait", "add", "move", "edit", "refit"]


class FormField(NamedTuple):
    name: str
    label: str
    hint: str = ""
    required: bool = True


_WHY = FormField("reason", "What for", required=False)
FORMS: dict[Question, tuple[str, list[FormField]]] = {
    "encounter": (
        "Open an encounter",
        [
            FormField("enemy", "The enemy's ships", "corvette, 2 fighters"),
            FormField("side", "Who they are", "Pirates", required=False),
            FormField("terrain", "Terrain", "planet, station, asteroids", required=False),
            FormField("rules", "Rule set", "vector, classic, segmented, newtonian or miniatures", required=False),
        ],
    ),
    "check": (
        "Ask everyone for a check",
        [
            FormField("skill", "An ability, a subskill or initiative", "INT, stealth, initiative"),
            FormField("modifier", "A bonus or a penalty", "-10", required=False),
        ],
    ),
    "purse": ("Credits in or out", [FormField("credits", "Credits, with a minus sign to spend", "-1,500"), _WHY]),
    "xp": ("Award XP to the whole crew", [FormField("xp", "XP for each character", "5"), _WHY]),
    "wait": ("Let days pass", [FormField("days", "How many days", "7"), _WHY]),
    "add": (
        "Give the party a ship",
        [
            FormField("name", "Its name", "Gullwind"),
            FormField("design", "A stock class or a saved design", "assault scout"),
        ],
    ),
    "move": ("Move the party, at no cost", [FormField("at", "A system or a planet", "Cassidine")]),
    "edit": (
        "Change a ship",
        [
            FormField("change", "Changes", "hull 20, T 1, LB out, fuel 6; or new, lost, here", required=False),
            FormField("rename", "A new name", required=False),
        ],
    ),
    "refit": ("Refit a ship", [FormField("design", "The saved design that it becomes", "Made with /shipyard design")]),
}
_POWERS = {
    "encounter": ("Open an encounter", "A refereed battle for the party's ships"),
    "check": ("Ask for a check", "Each player gets a Roll button"),
    "purse": ("Credits in or out", "A fee, a fine or a cargo"),
    "xp": ("Award XP", "The same to the whole crew"),
    "wait": ("Let days pass", "Wages run meanwhile"),
    "add": ("Add ship", "A stock class or a saved design, at no cost"),
    "move": ("Move the party", "To any system, in no time"),
    "undo": ("Undo", "Shows the last change, and asks first"),
    "settings": ("Settings", "The captain, wages and joining"),
}


def powers(seen: PartyView) -> list[SelectOption]:
    offered = _POWERS | ({"recall": ("Recall the ships", "Their battle stops counting")} if seen.fighting else {})
    return [SelectOption(label=label, value=value, description=note) for value, (label, note) in offered.items()]


def destinations(seen: PartyView) -> list[SelectOption]:
    return [SelectOption(label=name, description=note) for name, note in offers.destinations(seen.books).items()]


def stations(seen: PartyView, user: int) -> list[SelectOption]:
    member, party = seen.member(user), seen.books.party
    own = list(member.characters) if member else []
    return [
        SelectOption(
            label=f"{seen.books.crew[offer.character].name}: {offer.station}",
            value=f"{offer.ship}/{offer.character}/{offer.station}",
            description=party.ships[offer.ship].name + (f", now held by {offer.holder}" if offer.holder else ""),
        )
        for offer in offers.open_stations(seen.books, own)[:MOST_OPTIONS]
    ]


def things_to_see(seen: PartyView) -> list[SelectOption]:
    ships = sorted(seen.books.party.ships.items(), key=lambda each: each[1].lost)
    return [
        SelectOption(label="The star map", value="map", description="Where the party is, and the yards"),
        SelectOption(label="The log", value="log", description="All that the party has done"),
        SelectOption(label="The ledger", value="ledger", description="Credits in and out"),
        *(
            SelectOption(label=ship.name, value=str(number), description="Lost" if ship.lost else "Its record sheet")
            for number, ship in ships
        ),
    ][:MOST_OPTIONS]


def captains(seen: PartyView) -> list[SelectOption]:
    return [
        SelectOption(
            label=", ".join(each.name for each in member.characters.values()),
            value=str(member.user),
            default=member.user == seen.group.captain,
        )
        for member in seen.members
        if member.characters
    ]
