"""Autocomplete for /battle and /gm. Whatever it offers comes from the asker's own view."""

import re

from discord.app_commands import Choice

from cogs.sessions.asking import asker
from cogs.shared import Interaction, autocomplete, choices, run
from engine.computer.levels import LEVELS
from engine.rulesets.registry import OPTIONS, RULE_SETS
from engine.scenarios.fleets import FEATURES
from engine.scenarios.library import bundled
from engine.scenarios.skirmish import ABOUT_SKIRMISH, SKIRMISH
from games.battles import gm, looking, rewind, rulings
from games.sessions import access, moving


@autocomplete
async def scenarios(interaction: Interaction, typed: str) -> list[Choice[str]]:
    ready = {name: f"{each.name}, {len(each.ships)} ships" for name, each in bundled().items()}
    return choices({SKIRMISH: ABOUT_SKIRMISH, **ready}, typed)


@autocomplete
async def terrain(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return next_in_list({str(name): note for name, note in FEATURES.items()}, typed)


@autocomplete
async def rule_sets(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices({name: rules.summary for name, rules in RULE_SETS.items()}, typed)


@autocomplete
async def options(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return next_in_list({name: option.summary for name, option in OPTIONS.items()}, typed)


@autocomplete
async def levels(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices(list(LEVELS), typed)


@autocomplete
async def deadlines(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """What was typed comes first, so that a tap on the list never changes it."""
    usual = [
        "24h",
        "2 days",
        "1 week",
        "5 minutes",
        "19:00 America/New_York",
        "weekdays 19:00 London",
        "Friday 19:00 Europe/London",
        "none",
    ]
    return choices([typed.strip(), *usual] if typed.strip() else usual, typed)


@autocomplete
async def sides(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices((await run(interaction, access.look_up, asker(interaction), None)).sides, typed)


@autocomplete
async def winners(interaction: Interaction, typed: str) -> list[Choice[str]]:
    session = await run(interaction, access.look_up, asker(interaction), None)
    return choices([*(side for side in session.sides if side not in session.relations.neutrals), rulings.DRAW], typed)


@autocomplete
async def fleet(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """Suggests several ships: one's own side's or, with no seat, any in sight."""
    view = (await run(interaction, looking.look, asker(interaction))).view
    ships = [ship for ship in view.ships.values() if view.side in (None, ship.side) and ship.present_or_due]
    return next_in_list({ship.tag: ship.class_name if ship.name == ship.tag else ship.name for ship in ships}, typed)


@autocomplete
async def editable(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices(await run(interaction, gm.editable, asker(interaction)), typed)


@autocomplete
async def classes(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices(await run(interaction, gm.class_names, asker(interaction)), typed)


@autocomplete
async def past_stops(interaction: Interaction, typed: str) -> list[Choice[str]]:
    past = await run(interaction, rewind.past_stops, asker(interaction))
    return choices({f"#{each.number}": f"{each.moment}, {back} back" for back, each in enumerate(past, 1)}, typed)


@autocomplete
async def games(interaction: Interaction, typed: str) -> list[Choice[str]]:
    found = await run(interaction, moving.movable, asker(interaction))
    return choices({str(each.id): f"{each.title}, {each.hold or each.moment}" for each in found}, typed)


def next_in_list(notes: dict[str, str], typed: str) -> list[Choice[str]]:
    """Completes the last item of a list, and keeps those before it."""
    *before, last = re.split(r"[,+ ]\s*", typed)
    kept = "".join(f"{item}, " for item in before if item)
    return choices({kept + name: note for name, note in notes.items() if name not in before}, kept + last)
