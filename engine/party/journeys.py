"""A party's jumps: the way, the days, the fuel, the overhauls, and what a misjump leads to."""

from itertools import count as count_from
from math import ceil

from msgspec.structs import replace

from engine.characters.skill_checks import subskill_check
from engine.common.refusal import Refusal
from engine.common.text import count, listing
from engine.party.bookkeeping import Bookkeeping, rates
from engine.party.fuel import tank
from engine.party.state import PartyShip
from engine.shipyard.survey import size_index
from engine.travel.jumps import Astrogator, Jump, Way
from engine.travel.stars import Route, light_years, stray_place
from engine.travel.trips import Leg, legs_between
from engine.vessels.crews import best_astrogator
from engine.vessels.vessel import stranded


def legs_to(books: Bookkeeping, typed: str, way: Way = "charted", hurry: int | None = None) -> list[Leg]:
    """From deep space, the system that was left and its neighbours count as probed (B12)."""
    party, stars = books.party, books.party.stars()
    to = stars.named(typed)
    if not party.deep:
        if to == party.at:
            raise Refusal(f"{party.name} is at {to} already. Choose another system.")
        return legs_between(stars, party.at, to, Jump(1, way, hurry))
    if to in ways_back(books):
        way = "probed"
    elif way == "charted":
        raise Refusal(f"From deep space, the party can plot a way to {listing(ways_back(books))}.")
    return [Leg(to, Jump(light_years(party.deep, stars.systems[to].at), way, hurry))]


def ways_back(books: Bookkeeping) -> list[str]:
    return [books.party.at, *books.party.stars().routes[books.party.at]]


def astrogator(books: Bookkeeping) -> Astrogator:
    return best_astrogator(books.party.present.values(), books.crew, books.party.hired_astrogator)


def days_of(books: Bookkeeping, jump: Jump) -> int:
    travel = books.catalogue.travel
    return ceil(jump.hours(travel) / travel.day_hours)


def travel(books: Bookkeeping, legs: list[Leg], leave_behind: bool = False) -> None:
    """Makes each jump in turn, as far as the first that goes wrong."""
    _leave_the_stranded(books, leave_behind)
    for leg in legs:
        _overhaul(books)
        _burn_fuel(books)
        if not _jump(books, leg):
            return


def _leave_the_stranded(books: Bookkeeping, allowed: bool) -> None:
    party, ships = books.party, books.at_hand(None)
    names = [ship.name for ship in stranded(list(ships.values()))]
    cannot = f"{listing(names)} cannot jump: that takes a star drive with some ADF left, or for a fighter a bay."
    if len(names) == len(ships) or (names and party.deep):
        raise Refusal(f"{cannot} /party repair mends a drive, and the referee can move the party with /party edit.")
    if names and not allowed:
        raise Refusal(f"{cannot} To go on without, use /party jump with leave_behind.")
    for number, ship in ships.items():
        if ship.name in names:
            ship.left_at = party.at
            books.log(f"{ship.name} was left at {party.at}.", ships=[number])


def _starships(books: Bookkeeping) -> dict[int, PartyShip]:
    return {number: ship for number, ship in books.party.present.items() if ship.model.starship}


def overhaul_due(books: Bookkeeping, ship: PartyShip, after: int = 0) -> bool:
    """Returns whether one is due now, or will be `after` so many more jumps."""
    design = ship.model.design
    limit = books.catalogue.travel.overhaul_after[size_index(design.hull_size)]
    return design.drive == "atomic" and ship.jumps_run + after >= limit


def _overhaul(books: Bookkeeping) -> None:
    """The crew overhauls engines that are due before it jumps again, and an engineer is quicker at it (B24)."""
    figures, longest = books.catalogue.travel, 0
    for number, ship in _starships(books).items():
        if not overhaul_due(books, ship):
            continue
        engineer, hours = books.engineer(ship), 0
        levels = range(engineer.level("engineering") if engineer else 0)
        for engine in range(ship.model.engines):
            saved = sum(books.roll(f"overhaul {number}/{engine}/{level}", rates().overhaul_die) for level in levels)
            hours += max(1, figures.overhaul_hours - saved)
        days, ship.jumps_run = ceil(hours / figures.day_hours), 0
        who = "Its engineer" if engineer else "The crew"
        books.log(f"{ship.name} was due an overhaul. {who} took {count(days, 'day')}.", ships=[number])
        longest = max(longest, days)
    books.pass_days(longest)


def _burn_fuel(books: Bookkeeping) -> None:
    """What a ship lacks is bought first, on credit if need be, so that poverty strands no one."""
    for number, ship in _starships(books).items():
        fuel = tank(ship, books.catalogue.travel)
        if lacking := max(0, fuel.jump - fuel.left):
            if books.party.deep:
                raise Refusal(
                    f"{ship.name} has too little fuel to jump, and none is for sale in deep space. "
                    "The referee decides what happens, with /party edit."
                )
            text = f"{ship.name} bought {count(lacking, fuel.unit)} of fuel for the jump."
            books.log(text, credits=-lacking * fuel.price, ships=[number])
        ship.fuel_used += fuel.jump - lacking
        ship.jumps_run += 1


def _jump(books: Bookkeeping, leg: Leg) -> bool:
    party, figures, (to, jump) = books.party, books.catalogue.travel, leg
    ships, origin, days = party.present, party.place, days_of(books, jump)
    check, roll = jump.check(astrogator(books), figures), books.roll("jump", 100)
    rolled = "" if check.chance == 100 else f" The astrogator needed {check.chance} or less, and rolled {roll}."
    fatal = books.roll("fate", 10) <= jump.fatal_faces(figures)
    books.pass_days(days)
    if check.passes(roll):
        if jump.way != "charted" and not party.deep:
            party.routes += (Route((origin, to), jump.light_years, one_way=True),)
            rolled += " The route is now charted, one way."
        party.at, party.deep = to, None
        books.log(f"Jumped from {origin} to {to}: {jump.light_years} ly, {count(days, 'day')}.{rolled}", ships=ships)
        rejoin(books)
    elif fatal:
        for ship in ships.values():
            ship.lost = True
        names = listing(ship.name for ship in ships.values())
        books.log(f"Misjumped on the way from {origin} to {to}.{rolled} Never heard of again: {names}.", ships=ships)
    else:
        searched = _find_location(books, to)
        text = f"Misjumped on the way from {origin} to {to}.{rolled} It took {searched} to fix a position."
        books.log(text, ships=ships)
    return check.passes(roll)


def _find_location(books: Bookkeeping, to: str) -> str:
    """The astrogator tries once a day. Returns how long that took."""
    party, who, stars = books.party, astrogator(books), books.party.stars()
    check = subskill_check("find location", who.level, who.logic)
    days = next(day for day in count_from(1) if check.passes(books.roll(f"locate {day}", 100)))
    start = party.deep or stars.systems[party.at].at
    party.deep = stray_place(stars, start, to, books.dice, str(party.day))
    books.pass_days(days)
    return count(days, "day")


def rejoin(books: Bookkeeping) -> None:
    for number, ship in books.party.fleet.items():
        if ship.left_at == books.party.at:
            books.party.ships[number] = replace(ship, left_at=None)
            books.log(f"{ship.name} rejoined the party.", ships=[number])
