"""What a party could do next, with the days and credits that each would take."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.characters.crews import skill_for, stations
from engine.common.text import count
from engine.model.tables import standard_tables
from engine.party import journeys
from engine.party.bookkeeping import Bookkeeping
from engine.party.fuel import tank
from engine.party.upkeep import patching_chance
from engine.party.wording import damage_words
from engine.travel.jumps import chance_of
from engine.travel.stars import ways_from
from engine.vessels.crews import officers
from engine.vessels.vessel import stranded
from engine.vessels.yard import broken_systems, hull_lost, supply_price, yard_days


class Bills(NamedTuple):
    ammunition: int
    fuel: int


def bills(books: Bookkeeping) -> Bills:
    """Returns the price of full magazines and tanks, for the ships that are with the party."""
    ships, travel = books.party.present.values(), books.catalogue.travel
    return Bills(
        sum(supply_price(books.catalogue, ship) for ship in ships),
        sum(ship.fuel_used * tank(ship, travel).price for ship in ships),
    )


def repair_words(books: Bookkeeping) -> Iterator[str]:
    """Says, for each damaged ship, what the yard and the crew could do for it."""
    for ship in books.party.present.values():
        if not (damage := damage_words(ship)):
            continue
        yield f"{ship.name}: {damage}."
        if books.yard:
            days = yard_days(ship, books.yard)
            yield f"The yard needs {count(days, 'day')} and {days * books.catalogue.travel.yard_day_price:,} Cr."
        if systems := len(broken_systems(ship)):
            yield f"The crew mends all but the hull in {count(systems, 'day')}, for nothing."
        if chance := patching_chance(books, ship):
            yield f"The engineer patches the hull at {chance}% a day, until a try fails."
        elif hull_lost(ship) and not books.yard:
            yield "The hull must wait for a yard."


def destinations(books: Bookkeeping) -> dict[str, str]:
    """Returns each system in reach, nearest first, with a note on the way there."""
    party, stars = books.party, books.party.stars()
    names = journeys.ways_back(books) if party.deep else list(ways_from(stars.routes, party.at))[1:]
    found = {}
    for name in names:
        legs, yard = journeys.legs_to(books, name), stars.systems[name].yard
        days = sum(journeys.days_of(books, leg.jump) for leg in legs)
        found[name] = f"{count(len(legs), 'jump')}, {count(days, 'day')}" + (f", class {yard} yard" if yard else "")
    return found


def trip_words(books: Bookkeeping, to: str) -> list[str]:
    """Says what a trip would take. It rolls nothing, so it gives away no misjump."""
    legs, travel, party = journeys.legs_to(books, to), books.catalogue.travel, books.party
    ships = books.at_hand(None).values()
    days = sum(journeys.days_of(books, leg.jump) for leg in legs)
    said = [f"{' → '.join([party.place, *(leg.to for leg in legs)])}: {count(days, 'day')}."]
    if (chance := chance_of((leg.jump for leg in legs), journeys.astrogator(books), travel)) < 1:
        said.append(f"The chance of getting through is {chance:.0%}.")
    left = stranded(list(ships))
    for ship in ships:
        if ship in left:
            said.append(f"{ship.name} cannot jump, and would be left here.")
        elif ship.model.starship:
            fuel = tank(ship, travel)
            needed = fuel.jump * len(legs)
            short = (
                f", and must buy the rest for {(needed - fuel.left) * fuel.price:,} Cr" if needed > fuel.left else ""
            )
            said.append(f"{ship.name} burns {count(needed, fuel.unit)}. It has {fuel.left:,}{short}.")
            if journeys.overhaul_due(books, ship, after=len(legs) - 1):
                said.append("An overhaul of its engines will add some days.")
    return said


class StationOffer(NamedTuple):
    ship: int
    station: str
    character: int
    holder: str | None  # who is there now


def open_stations(books: Bookkeeping, characters: list[int]) -> list[StationOffer]:
    """Returns the stations that these characters have the skill for, empty ones first."""
    offered, tables = [], standard_tables()
    for number, vessel in books.party.fleet.items():
        ship, aboard = vessel.ship(), officers(vessel, books.crew)
        for station in stations(ship, tables):
            holder = aboard[station].name if station in aboard else None
            offered += [
                StationOffer(number, station, who, holder)
                for who in characters
                if books.crew[who].level(skill_for(station, ship, tables)) and vessel.officers.get(station) != who
            ]
    return sorted(offered, key=lambda offer: offer.holder is not None)
