"""What the menus and forms of the party's panel offer."""

from typing import Literal, NamedTuple

from discord import SelectOption

from cogs.shared.controls import MOST_OPTIONS
from engine.party import offers
from games.parties.access import PartyView

Question = Literal["encounter", "check", "purse", "xp", "wait", "add", "move", "edit", "refit"]


class Box(NamedTuple):
    name: str
    label: str
    hint: str = ""
    required: bool = True


_WHY = Box("reason", "What for", required=False)
FORMS: dict[Question, tuple[str, list[Box]]] = {
    "encounter": (
        "Open an encounter",
        [
            Box("enemy", "The enemy's ships", "corvette, 2 fighters"),
            Box("side", "Who they are", "Pirates", required=False),
            Box("terrain", "Terrain", "planet, station, asteroids", required=False),
            Box("rules", "Rule set", "vector, classic, segmented, newtonian or miniatures", required=False),
        ],
    ),
    "check": (
        "Ask everyone for a check",
        [
            Box("skill", "An ability, a subskill or initiative", "INT, stealth, initiative"),
            Box("modifier", "A bonus or a penalty", "-10", required=False),
        ],
    ),
    "purse": ("Credits in or out", [Box("credits", "Credits, with a minus sign to spend", "-1,500"), _WHY]),
    "xp": ("Award XP to the whole crew", [Box("xp", "XP for each character", "5"), _WHY]),
    "wait": ("Let days pass", [Box("days", "How many days", "7"), _WHY]),
    "add": (
        "Give the party a ship",
        [Box("name", "Its name", "Gullwind"), Box("design", "A stock class or a saved design", "assault scout")],
    ),
    "move": ("Move the party, at no cost", [Box("at", "A system or a planet", "Cassidine")]),
    "edit": (
        "Change a ship",
        [
            Box("change", "Changes", "hull 20, T 1, LB out, fuel 6; or new, lost, here", required=False),
            Box("rename", "A new name", required=False),
        ],
    ),
    "refit": ("Refit a ship", [Box("design", "The saved design that it becomes", "Made with /shipyard design")]),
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


def posts(seen: PartyView, user: int) -> list[SelectOption]:
    member, party = seen.member(user), seen.books.party
    own = list(member.characters) if member else []
    return [
        SelectOption(
            label=f"{seen.books.crew[post.character].name}: {post.station}",
            value=f"{post.ship}/{post.character}/{post.station}",
            description=party.ships[post.ship].name + (f", now held by {post.holder}" if post.holder else ""),
        )
        for post in offers.open_posts(seen.books, own)[:MOST_OPTIONS]
    ]


def sights(seen: PartyView) -> list[SelectOption]:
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
