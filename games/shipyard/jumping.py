"""Works out a trip for /jump, from typed figures, a saved design and a character."""

import secrets

from msgspec import Struct
from msgspec.structs import replace

from engine.common.dice import KeyedDice
from engine.common.refusal import Refusal
from engine.travel import trips
from engine.travel.jumps import Astrogator, Jump
from engine.travel.stars import frontier
from engine.travel.trips import Leg, Traveller
from games import characters
from games.records.sessions import Asker
from games.shipyard import designs
from games.store import Db, Store

USUAL_LEVEL = 4


class JumpRequest(Struct, frozen=True, kw_only=True):
    origin: str | None
    to: str | None
    light_years: int | None
    jump: Jump  # all but its length
    level: int | None
    logic: int | None
    character: str | None
    design: str | None
    hull_size: int | None
    engines: int | None
    drive: str | None
    roll: bool


class TripReport(Struct, frozen=True):
    title: str
    parts: dict[str, list[str]]


def work_out(store: Store, asker: Asker, request: JumpRequest) -> TripReport:
    title, legs = _legs(request)
    with store.read() as db:
        catalogue = designs.catalogue(db, asker.guild)
        who, named = _astrogator(db, asker.user, request)
        ship = _traveller(db, asker, request, who)
    travel = catalogue.travel
    parts = {
        "Time": list(trips.time_lines(legs, travel)),
        f"Risk, with {named}": list(trips.risk_lines(legs, who, travel)),
        "Fuel": list(trips.fuel_lines(len(legs), ship, catalogue)),
    }
    if len(legs) > 1:
        parts = {"Route": [", ".join(f"{to} ({jump.light_years} ly)" for to, jump in legs)]} | parts
    if request.roll:
        parts["The roll"] = list(trips.roll_lines(legs, who, travel, KeyedDice(secrets.token_hex(16))))
    return TripReport(title, parts)


def _legs(request: JumpRequest) -> tuple[str, list[Leg]]:
    if request.light_years and not (request.origin or request.to):
        leg = Leg("its destination", replace(request.jump, light_years=request.light_years))
        return f"A jump of {request.light_years} ly", [leg]
    if request.light_years or not (request.origin and request.to):
        raise Refusal("Give either two systems, as in from: Prenglar to: Cassidine, or else only light_years.")
    stars = frontier()
    origin, to = stars.named(request.origin), stars.named(request.to)
    legs = trips.legs_between(stars, origin, to, request.jump)
    length = sum(leg.jump.light_years for leg in legs)
    title = f"{origin} to {to}: {length} ly"
    return f"{title} in {len(legs)} jumps" if len(legs) > 1 else title, legs


def _traveller(db: Db, asker: Asker, request: JumpRequest, who: Astrogator) -> Traveller:
    if request.design is None:
        size = request.hull_size or designs.FIRST_HULL
        engines = request.engines or designs.catalogue(db, asker.guild).hull(size).engines
        return Traveller(who, size, engines, (request.drive,) if request.drive else ("atomic", "ion"))
    if request.hull_size or request.engines or request.drive:
        raise Refusal("A design has its own hull size, engines and drive. Leave those out, or the design.")
    found = designs.find(db, asker, request.design).survey
    found.require_sound()
    if not found.starship:
        raise Refusal(f"{found.design.name} is a system ship, and cannot jump.")
    return Traveller(who, found.ship.hull_size, found.ship.engines, (found.ship.drive,))


def _astrogator(db: Db, user: int, request: JumpRequest) -> tuple[Astrogator, str]:
    """Returns the astrogator, and what to call them. With no level typed, an active character who can plot does."""
    if request.character is not None and (request.level or request.logic):
        raise Refusal("A character has their own level and Logic. Leave those out, or the character.")
    if request.character is not None or (not request.level and characters.has_active(db, user)):
        character = characters.find(db, user, request.character).character
        level = character.level("astrogation")
        if level or request.character is not None:
            logic = request.logic or character.abilities["LOG"]
            return Astrogator(level, logic), f"{character.name}'s astrogation {level}"
    level = request.level or USUAL_LEVEL
    return Astrogator(level, request.logic), f"astrogation {level}"
