"""A trip of one or more jumps, worked out in words, and rolled if asked."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from engine.characters.skill_checks import subskill_check
from engine.common.dice import Dice
from engine.common.refusal import Refusal
from engine.model.tables import standard_tables
from engine.rules.power import engine_size
from engine.shipyard.catalogue import Catalogue, Travel
from engine.shipyard.survey import TURNS_AN_HOUR, seu_per_adf, size_index
from engine.travel.jumps import (
    ADF_IN_G,
    CROSSING,
    ENDURED,
    Astrogator,
    Jump,
    chance_of,
    fuel_for,
    hours_to_void,
    turns_to_void,
)
from engine.travel.stars import Stars, ways_from


class Leg(NamedTuple):
    to: str
    jump: Jump


class Traveller(Struct, frozen=True):
    astrogator: Astrogator
    hull_size: int
    engines: int
    drives: tuple[str, ...]


def legs_between(stars: Stars, origin: str, to: str, jump: Jump) -> list[Leg]:
    """The way follows the charted routes, or else goes straight there. `jump` gives all but each leg's length."""
    if origin == to:
        raise Refusal(f"The trip starts and ends at {to}. Choose another system.")
    stops = ways_from(stars.routes, origin)[to] if jump.way == "charted" else [to]
    if jump.way != "charted" and to in stars.routes[origin]:
        raise Refusal(f"The route from {origin} to {to} is charted already. Leave out the route.")
    return [
        Leg(end, replace(jump, light_years=stars.light_years(start, end))) for start, end in pairwise([origin, *stops])
    ]


def span(hours: float, travel: Travel) -> str:
    days = f" ({hours / travel.day_hours:,.1f} days)" if hours >= travel.day_hours else ""
    return f"{hours:,.1f}".removesuffix(".0") + f" hours{days}"


def time_lines(legs: list[Leg], travel: Travel) -> Iterator[str]:
    g, burn = legs[0].jump.g, hours_to_void(legs[0].jump.g)
    yield f"Plotting: {span(sum(leg.jump.plotting(travel) for leg in legs), travel)}"
    yield f"To void speed at {g:.3g} g: {span(burn, travel)}, and as long to slow down"
    if g >= ADF_IN_G - 0.01:
        adf = round(g / ADF_IN_G, 2)
        yield f"That is {turns_to_void(adf)} turns at ADF {adf:g}"
    shortest, longest = CROSSING
    yield f"In the void: {shortest} to {longest} seconds" + (" a jump" if len(legs) > 1 else "")
    yield f"In all: {span(sum(leg.jump.hours(travel) for leg in legs), travel)}"
    if g > ENDURED:
        yield f"That is more than the {ENDURED} g that a crew can bear for long. The GM decides (B14)."
    elif g > 1:
        yield "A burn over 1 g needs the GM's approval, and a hard one needs rests (B14)."


def risk_lines(legs: list[Leg], who: Astrogator, travel: Travel) -> Iterator[str]:
    checks = {leg.jump.check(who, travel): None for leg in legs}
    overall = chance_of((leg.jump for leg in legs), who, travel)
    for check in checks:
        if check.chance == 100:
            yield "None: a charted route that is plotted in full is certain."
        elif not check.chance:
            yield f"{check.name.capitalize()}: it has no chance with this astrogator."
        else:
            each = " each jump" if len(legs) > 1 else ""
            yield f"{check.name.capitalize()}: {check.chance}% to get through{each}, from {check.working}"
    if len(legs) > 1 and overall < 1:
        yield f"The whole trip: {overall:.0%}"
    first = legs[0].jump
    if loss := first.chance_of_loss(who, travel):
        yield f"Lost for good: {loss:.0%}. A failure is fatal on a d10 of {first.fatal_faces(travel)} or less (B12)."
    if first.way == "new":
        probed = replace(first, way="probed").check(who, travel).chance
        yield (
            f"Once a probe has answered: {probed}%. It costs {travel.probe_price:,} Cr, "
            f"and its signal takes {first.light_years} years to come back."
        )


def fuel_lines(jumps: int, ship: Traveller, catalogue: Catalogue) -> Iterator[str]:
    travel, index, power = catalogue.travel, size_index(ship.hull_size), standard_tables().power
    yield f"Engines: {ship.engines} of size {engine_size(ship.hull_size)}"
    for drive in ship.drives:
        amount, unit, price = fuel_for(drive, ship.engines * jumps, travel)
        fuel = f"{drive.capitalize()}: {amount:,} {unit}{'s' if amount > 1 else ''}, {price:,} Cr."
        if drive == "atomic":
            due = travel.overhaul_after[index]
            yield (
                f"{fuel} Each engine holds {travel.pellets_held[index]}, and needs a {travel.overhaul_hours}-hour "
                f"overhaul after {f'{due} jumps' if due > 1 else 'each jump'}."
            )
        else:
            seu = amount * seu_per_adf(ship.hull_size, power)
            hours = seu / power.pile_seu_per_turn / TURNS_AN_HOUR
            yield f"{fuel} It draws {seu:,} SEU, which a fission pile makes in {span(hours, travel)}."


def roll_lines(legs: list[Leg], who: Astrogator, travel: Travel, dice: Dice) -> Iterator[str]:
    """Rolls each jump in turn, as far as the first misjump."""
    for number, (to, jump) in enumerate(legs):
        check, roll = jump.check(who, travel), dice.roll(f"{number}/jump", 100)
        rolled = (
            f"Rolled {roll}, needing {check.chance} or less" if 0 < (check.chance or 0) < 100 else "No roll is needed"
        )
        if not check.passes(roll):
            yield f"{rolled}: misjump on the way to {to}."
            if fatal := jump.fatal_faces(travel):
                fate = dice.roll(f"{number}/fate", 10)
                yield f"Rolled {fate} on d10, where {fatal} or less is fatal."
                if fate <= fatal:
                    yield "The ship is never heard of again."
                    return
            yield "The ship comes out in deep space, far from any system."
            finding = subskill_check("find location", who.level, who.logic).chance
            yield f"It must find its location ({finding}%), and then plot a new route from there."
            return
        seconds = CROSSING[0] - 1 + dice.roll(f"{number}/void", CROSSING[1] - CROSSING[0] + 1)
        yield f"{rolled}: it reaches {to} after {seconds} seconds in the void."
