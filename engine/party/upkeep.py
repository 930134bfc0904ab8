"""Repairs, ammunition, fuel and refits. Each goes as far as the purse does, and says what is left undone."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from engine.characters.crews import crew_for, stations
from engine.characters.skill_checks import certification
from engine.common.refusal import Refusal
from engine.common.text import count, listing
from engine.model.condition import ShipCondition
from engine.model.tables import standard_tables
from engine.party.bookkeeping import Bookkeeping, rates
from engine.party.fuel import tank
from engine.party.state import PartyShip
from engine.party.wording import damage_words, system_name
from engine.shipyard.catalogue import Catalogue, Yard
from engine.shipyard.stock import as_design
from engine.shipyard.survey import BillLine, survey, yard_fault
from engine.travel.stars import ways_from
from engine.vessels.vessel import Model, Vessel, lasting_condition
from engine.vessels.yard import broken_systems, hull_lost, mend, rounds_short, supply_price, yard_days


def repair(books: Bookkeeping, typed: str | None, most_days: int | None = None) -> None:
    (repair_at_yard if books.yard else repair_by_crew)(books, typed, most_days)


def repair_at_yard(books: Bookkeeping, typed: str | None, most_days: int | None = None) -> None:
    """Ships lie in the yard side by side, and each day of each is paid for."""
    yard, price, ships = _require_yard(books), books.catalogue.travel.yard_day_price, _damaged(books, typed)
    if price > books.spendable:
        raise Refusal(
            f"A day in the yard costs {price:,} Cr, and the purse has {books.party.credits:,}. "
            "The crew can mend systems for nothing: /party repair by:crew."
        )
    longest = 0
    for number, ship in ships.items():
        needed = yard_days(ship, yard)
        days = min(needed, most_days or needed, books.spendable // price if price else needed)
        before = replace(ship)
        mend(ship, days, yard.repairs)
        ship.patched = ship.patched and bool(hull_lost(ship))
        done = f"had {count(days, 'day')} in the yard: {_mended(before, ship)}" if days else "had no yard time"
        books.log(f"{ship.name} {done}. {_left(ship)}", credits=-days * price, ships=[number])
        longest = max(longest, days)
    books.pass_days(longest)


def repair_by_crew(books: Bookkeeping, typed: str | None, most_days: int | None = None) -> None:
    """The crew mends a system a day. An engineer then patches the hull, a try a day, until a try fails (B22)."""
    ships = {number: ship for number, ship in _damaged(books, typed).items() if crew_can_mend(books, ship)}
    if not ships:
        raise Refusal("Only hull damage is left. That needs a yard, or an engineer who has not yet failed at it.")
    longest = 0
    for number, ship in ships.items():
        before, systems = replace(ship), len(broken_systems(ship))
        days = min(systems, most_days or systems)
        mend(ship, days, 0)
        rolls: list[int] = []
        while days != most_days and (chance := patching_chance(books, ship)):
            days += 1
            rolls.append(_patch(books, number, days, chance))
        text = f"The crew worked on {ship.name} for {count(days, 'day')}: {_mended(before, ship)}."
        if rolls:
            tries = listing(map(str, rolls), 12)
            text += f" The engineer needed {_chance(books, ship)} or less to patch the hull, and rolled {tries}."
        books.log(f"{text} {_left(ship)}", ships=[number])
        longest = max(longest, days)
    books.pass_days(longest)


def crew_can_mend(books: Bookkeeping, ship: PartyShip) -> bool:
    return bool(broken_systems(ship) or patching_chance(books, ship))


def patching_chance(books: Bookkeeping, ship: PartyShip) -> int:
    return _chance(books, ship) if hull_lost(ship) and not ship.patched else 0


def _chance(books: Bookkeeping, ship: PartyShip) -> int:
    """The whole DCR goes to the hull, with what the engineer adds to it."""
    engineer, tables = books.engineer(ship), standard_tables()
    if not engineer:
        return 0
    bonus = crew_for(ship.ship(), tables, {"engineer": engineer}).repair
    return min(ship.model.design.dcr + bonus, tables.combat.repair_fails - 1)


def _patch(books: Bookkeeping, number: int, day: int, chance: int) -> int:
    ship, key = books.party.ships[number], f"patch {number}/{day}"
    roll = books.roll(key, 100)
    if roll <= chance:
        dice, sides, plus = standard_tables().combat.hull_repair
        mend(ship, 1, plus + sum(books.roll(f"{key}/{die}", sides) for die in range(dice)))
    else:
        ship.patched = True
    return roll


def _damaged(books: Bookkeeping, typed: str | None) -> dict[int, PartyShip]:
    if found := {number: ship for number, ship in books.at_hand(typed).items() if damage_words(ship)}:
        return found
    raise Refusal("There is nothing to repair. Ammunition is /party rearm.")


def _mended(before: Vessel, after: Vessel) -> str:
    systems = Counter(broken_systems(before)) - Counter(broken_systems(after))
    hull = hull_lost(before) - hull_lost(after)
    parts = [*map(system_name, systems.elements()), *([count(hull, "hull point")] if hull else [])]
    return f"{listing(parts) or 'nothing'} mended"


def _left(ship: Vessel) -> str:
    return f"It still has {left}." if (left := damage_words(ship)) else "It is sound again."


def _require_yard(books: Bookkeeping) -> Yard:
    if books.yard:
        return books.yard
    stars, party = books.party.stars(), books.party
    nearest = next(name for name in ways_from(stars.routes, party.at) if stars.systems[name].yard)
    raise Refusal(f"There is no yard in {party.place}. The nearest is at {nearest}.")


def _require_port(books: Bookkeeping) -> None:
    if books.party.deep:
        raise Refusal("Nothing is for sale in deep space. Jump to a system first.")


def rearm(books: Bookkeeping, typed: str | None) -> None:
    _require_port(books)
    ships = {number: ship for number, ship in books.at_hand(typed).items() if rounds_short(ship)}
    if not ships:
        raise Refusal("The magazines are full already.")
    logged = len(books.lines)
    for number, ship in ships.items():
        full_price = supply_price(books.catalogue, ship)
        if bought := list(_load(books, ship)):
            left = supply_price(books.catalogue, ship)
            rest = f" The rest would cost {left:,} Cr." if left else ""
            books.log(f"{ship.name} took on {listing(bought)}.{rest}", credits=left - full_price, ships=[number])
    if len(books.lines) == logged:
        raise Refusal(f"The purse has {books.party.credits:,} Cr, which buys not one round.")
    books.pass_days(rates().supply_days)


def _load(books: Bookkeeping, ship: PartyShip) -> Iterator[str]:
    """Fills each magazine in turn, weapons first, and yields what went into it."""
    purse = books.spendable
    for code, missing in rounds_short(ship).items():
        kind = books.catalogue.items[code].round
        assert kind
        if rounds := min(missing, purse // kind.price if kind.price else missing):
            purse -= rounds * kind.price
            loaded = ship.condition.rounds | {code: ship.condition.rounds[code] + rounds}
            ship.condition = replace(ship.condition, rounds=loaded)
            yield f"{kind.name} ×{rounds}"
    ship.condition = lasting_condition(ship.ship())


def refuel(books: Bookkeeping, typed: str | None) -> None:
    _require_port(books)
    ships = {number: ship for number, ship in books.at_hand(typed).items() if ship.fuel_used}
    if not ships:
        raise Refusal("The tanks are full already.")
    logged = len(books.lines)
    for number, ship in ships.items():
        fuel = tank(ship, books.catalogue.travel)
        # Every engine burns alike, so pellets are bought a jump's worth at a time.
        lot = fuel.jump if fuel.unit == "pellet" else 1
        amount = min(ship.fuel_used, books.spendable // (lot * fuel.price) * lot if fuel.price else ship.fuel_used)
        if amount:
            ship.fuel_used -= amount
            rest = f" The rest would cost {ship.fuel_used * fuel.price:,} Cr." if ship.fuel_used else ""
            text = f"{ship.name} took on {count(amount, fuel.unit)} of fuel.{rest}"
            books.log(text, credits=-amount * fuel.price, ships=[number])
    if len(books.lines) == logged:
        raise Refusal(
            f"The purse has {books.party.credits:,} Cr, which is too little. "
            "A jump buys the fuel that it lacks on credit."
        )
    books.pass_days(rates().supply_days)


def refit(books: Bookkeeping, number: int, model: Model) -> None:
    """Rebuilds a ship to another design on the same hull. The new systems come loaded."""
    price, days, work = refit_quote(books, number, model)
    ship = books.party.ships[number]
    if price > books.spendable:
        raise Refusal(f"That refit costs {price:,} Cr, and the purse has {books.party.credits:,}.")
    rebuild(books, ship, model)
    text = f"{ship.name} was refitted as {model.name}, in {count(days, 'day')}: {work}."
    books.log(text, credits=-price, ships=[number])
    books.pass_days(days)


def rebuild(books: Bookkeeping, ship: PartyShip, model: Model) -> None:
    """The ship comes out sound and loaded. A gunner whose weapon has gone loses the station."""
    ship.model, ship.condition, ship.patched = model, ShipCondition(), False
    ship.fuel_used = min(ship.fuel_used, tank(ship, books.catalogue.travel).full)
    kept = stations(ship.ship(), standard_tables())
    ship.officers = {station: who for station, who in ship.officers.items() if station in kept}


def refit_quote(books: Bookkeeping, number: int, model: Model) -> tuple[int, int, str]:
    """Returns the price, the days and the work in words (B23)."""
    ship = books.at_hand(number)[number]
    yard, catalogue, size = _require_yard(books), books.catalogue, ship.model.design.hull_size
    if model.design.hull_size != size or model.design.kind != ship.model.design.kind:
        raise Refusal(f"A refit keeps the hull. {ship.name} needs a design of its own kind, with hull size {size}.")
    if model.design == ship.model.design:
        raise Refusal(f"{ship.name} is built to that design already. Change the design with /shipyard design first.")
    if fault := yard_fault(str(books.party.stars().systems[books.party.at].yard), yard, size, model.starship):
        raise Refusal(f"The yard at {books.party.at} cannot do that refit. {fault}")
    if damage := damage_words(ship):
        raise Refusal(f"{ship.name} must be repaired before a refit: {damage}.")
    old, new = _bill(ship.model, catalogue), _bill(model, catalogue)
    fitted, removed = list((new - old).elements()), list((old - new).elements())
    days = max(1, len(fitted) + len(removed)) * rates().refit_days
    parts = max(sum(line.price for line in fitted), model.price - ship.model.price)
    own_plans = _can_draw_plans(books, ship)
    fee = 0 if own_plans else size * catalogue.building.design_fee_per_size
    done = {"in with": fitted, "out with": removed}
    work = [f"{verb} {listing(line.what for line in lines)}" for verb, lines in done.items() if lines]
    work.append("plans by its engineer" if own_plans else "plans by the yard")
    price = parts + fee + days * catalogue.travel.yard_day_price + supply_price(catalogue, ship)
    return price, days, "; ".join(work)


def _bill(model: Model, catalogue: Catalogue) -> Counter[BillLine]:
    """The computer follows from the systems, so it is not work of its own."""
    design = replace(as_design(model.name, model.design, catalogue), engines=model.engines)
    return Counter(survey(design, catalogue).bill[:-1])


def _can_draw_plans(books: Bookkeeping, ship: PartyShip) -> bool:
    engineer, size = books.engineer(ship), ship.model.design.hull_size
    return bool(engineer and engineer.level("engineering") >= certification("engineer", size))
