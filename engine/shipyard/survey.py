"""The yard's survey of a design: its bill, the ship that it makes and every rule that it breaks."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple, cast

from msgspec import Struct
from msgspec.structs import replace

from engine.common.refusal import Refusal
from engine.common.text import count
from engine.model.ship_classes import Plant, Shape, ShipClass
from engine.model.tables import Power, standard_tables
from engine.rules.power import default_parabatteries, engine_size, standard_plant
from engine.shipyard.catalogue import LARGEST_HULL, STEALTH, Armour, Catalogue, Drive, Item, Yard
from engine.shipyard.design import Design, Fitting, fittings

TURNS_AN_HOUR = 6

_SMALL_KINDS: dict[Shape, Literal["fighter", "scout"]] = {"fighter": "fighter", "scout": "scout"}
# The largest hull size that is drawn as each shape.
SHAPES: dict[int, Shape] = {
    1: "fighter",
    3: "scout",
    4: "corvette",
    5: "frigate",
    9: "destroyer",
    15: "light cruiser",
    18: "heavy cruiser",
    LARGEST_HULL: "battleship",
}


class BillLine(NamedTuple):
    what: str
    price: int
    volume: float = 0
    mhs: int = 0
    points: int = 0


class Survey(Struct, frozen=True):
    design: Design
    ship: ShipClass  # fit to fight only if nothing is broken
    starship: bool
    crew: int
    bill: list[BillLine]
    room: float
    most_mhs: int
    broken: list[str] = []
    warnings: list[str] = []

    @property
    def price(self) -> int:
        return sum(line.price for line in self.bill)

    @property
    def volume(self) -> float:
        return sum(line.volume for line in self.bill)

    @property
    def mhs(self) -> int:
        return sum(line.mhs for line in self.bill)

    def require_sound(self) -> None:
        if self.broken:
            raise Refusal(f"{self.design.name} cannot be built. {' '.join(self.broken)} Mend it with /shipyard design.")


def size_index(hull_size: int) -> int:
    """Returns where a hull's engines stand among figures for sizes A, B and C."""
    return "ABC".index(engine_size(hull_size))


def seu_per_adf(hull_size: int, power: Power) -> int:
    """Returns what one ion engine draws."""
    return (power.engine_seu.A, power.engine_seu.B, power.engine_seu.C)[size_index(hull_size)]


def panels_to_sustain(hull_size: int, engines: int, power: Power) -> tuple[int, int]:
    """Returns the SEU an hour, and the square metres of solar panel, that keep ion engines at one ADF a turn."""
    hourly = TURNS_AN_HOUR * engines * seu_per_adf(hull_size, power)
    return hourly, hourly * power.panel_m2_per_seu_hour


def ratings(adf: int, mr: int, missing: int, divisor: int = 1, first_loss: str = "ADF") -> tuple[Fraction, int]:
    """Each missing engine costs a point of ADF or MR in turn, and then the drive divides the ADF (A19, A20)."""
    first, second = (missing + 1) // 2, missing // 2
    adf_lost, mr_lost = (first, second) if first_loss == "ADF" else (second, first)
    return Fraction(adf - adf_lost, divisor), mr - mr_lost


def armoured(hull_points: int, armour: Armour) -> int:
    """Returns the hull points with what the armour adds (A17)."""
    return hull_points * (100 + armour.hull) // 100


def armour_line(name: str, armour: Armour, hull_size: int, room: float) -> BillLine:
    return BillLine(f"{name} armour", armour.price_per_size * hull_size, room * armour.volume / 100, armour.mhs)


def fitting_line(fitting: Fitting, hull_size: int, catalogue: Catalogue) -> BillLine:
    item = catalogue.items[fitting.code]
    line = _item_line(item, hull_size)._replace(mhs=0 if fitting.code in catalogue.equipment else item.mhs)
    if not (item.round and fitting.rounds):
        return line
    return line._replace(
        what=f"{item.name} ({fitting.rounds})",
        price=line.price + fitting.rounds * item.round.price,
        volume=line.volume + fitting.rounds * item.round.volume,
    )


def survey(design: Design, catalogue: Catalogue) -> Survey:
    size, drive = design.hull_size, catalogue.drives[_drive(design)]
    fitted = fittings(design.systems, catalogue)
    found = Survey(
        design,
        _ship(design, fitted, catalogue),
        drive.jumps if design.starship is None else design.starship,
        design.crew or (1 if size == 1 else size * catalogue.building.crew_per_size),
        [],
        catalogue.hull(size).volume,
        size * catalogue.building.mhs_per_size,
    )
    bill = [*_frame(found, catalogue), *(fitting_line(each, size, catalogue) for each in fitted)]
    bill += _services(found, catalogue)
    found = replace(found, bill=[*bill, _computer(bill, catalogue)])
    checks = (_engine_faults(found, catalogue), _system_faults(found, fitted, catalogue), _faults(found, catalogue))
    return replace(found, broken=[fault for faults in checks for fault in faults], warnings=list(_warnings(found)))


def yard_fault(name: str, yard: Yard, hull_size: int, starship: bool) -> str | None:
    if hull_size > yard.largest:
        return f"A class {name} yard builds up to hull size {yard.largest}."
    return f"A class {name} yard builds no starships." if starship and not yard.starships else None


def _drive(design: Design) -> Drive:
    return cast(Drive, design.drive)


def _armour(design: Design, catalogue: Catalogue) -> Armour | None:
    return next((armour for name, armour in catalogue.armour.items() if name == design.armour), None)


def _yard(design: Design, catalogue: Catalogue) -> Yard:
    return next(yard for name, yard in catalogue.yards.items() if name == design.yard)


def _engines(design: Design, catalogue: Catalogue) -> int:
    return catalogue.hull(design.hull_size).engines if design.engines is None else design.engines


def _ratings(design: Design, catalogue: Catalogue) -> tuple[Fraction, int]:
    hull, drive = catalogue.hull(design.hull_size), catalogue.drives[_drive(design)]
    missing = max(0, hull.engines - _engines(design, catalogue))
    return ratings(hull.adf, hull.mr, missing, drive.adf_divisor, design.first_loss)


def _ship(design: Design, fitted: list[Fitting], catalogue: Catalogue) -> ShipClass:
    size, rules, armour = design.hull_size, catalogue.building, _armour(design, catalogue)
    adf, mr = _ratings(design, catalogue)
    count = Counter(fitting.code for fitting in fitted)
    defences = {"MS" if each.code == STEALTH else each.code: each for each in fitted if each.code in catalogue.defences}
    shape = next(shape for largest, shape in SHAPES.items() if size <= largest)
    kind = _SMALL_KINDS.get(shape)
    if count["bay"]:
        shape = "carrier"
    elif size > 3 and not design.weapons:
        shape = "freighter"
    ship = ShipClass(
        hull=armoured(size * rules.hull_points, armour) if armour else size * rules.hull_points,
        adf=max(0, int(adf) if adf.denominator == 1 else float(adf)),
        mr=max(0, mr),
        dcr=rules.dcr + size * rules.dcr_per_size,
        hull_size=size,
        weapons=design.weapons,
        defences=tuple(f"{code}{each.rounds or ''}" for code, each in defences.items()),
        kind=kind or "ship",
        shape=shape,
        bays=count["bay"],
        drive=_drive(design),
        engines=min(_engines(design, catalogue), catalogue.hull(size).engines),
        radar=count["radar"] > 0,
        energy_sensors=count["sensor"] > 0,
        custom=True,
    )
    if design.drive != "ion":
        return ship
    fuel = standard_plant(ship).fuel if design.fuel is None else design.fuel
    return replace(ship, plant=Plant(fuel, _parabatteries(design), count["pile"], design.panels))


def _parabatteries(design: Design) -> int:
    return default_parabatteries(design.hull_size) if design.parabatteries is None else design.parabatteries


def _item_line(item: Item, size: int) -> BillLine:
    volume = item.volume + item.volume_per_size * size
    return BillLine(item.name, item.price + item.price_per_size * size, volume, points=item.points)


def _frame(found: Survey, catalogue: Catalogue) -> Iterator[BillLine]:
    design, size = found.design, found.design.hull_size
    drive, engines = catalogue.drives[_drive(design)], _engines(design, catalogue)
    yield BillLine(f"hull, size {size}", size * _yard(design, catalogue).price)
    what = count(engines, f"{engine_size(size)} engine")
    yield BillLine(what, engines * drive.price[size_index(size)], points=drive.points)
    if drive.batteries:
        yield BillLine("drive batteries", 0, found.room * drive.batteries / 100)
    if armour := _armour(design, catalogue):
        yield armour_line(design.armour, armour, size, found.room)


def _services(found: Survey, catalogue: Catalogue) -> Iterator[BillLine]:
    design, rules = found.design, catalogue.building
    largest = catalogue.life_support[-1]
    full, rest = divmod(found.crew - 1, largest.people)
    last = next(unit for unit in catalogue.life_support if rest < unit.people)
    yield BillLine("life support", full * largest.price + last.price, full * largest.volume + last.volume)
    gear = catalogue.astrogation
    yield _item_line(gear.starship if found.starship else gear.system_ship, design.hull_size)
    if (extra := _parabatteries(design) - default_parabatteries(design.hull_size)) > 0:
        yield BillLine(f"{extra} more parabatteries", extra * rules.parabattery_price)
    if design.panels:
        yield BillLine(f"{design.panels:,} m² of panels", design.panels * rules.panel_price)
    if found.ship.plant:
        yield BillLine(f"fuel ({found.ship.plant.fuel:,})", found.ship.plant.fuel * catalogue.travel.ion_unit_price)


def _computer(bill: list[BillLine], catalogue: Catalogue) -> BillLine:
    rules = catalogue.building
    points = rules.base_points + sum(line.points for line in bill)
    return BillLine(f"computer, lvl {bisect_left(rules.computer_levels, points) + 1}", points * rules.point_price)


def _engine_faults(found: Survey, catalogue: Catalogue) -> Iterator[str]:
    design = found.design
    engines, most = _engines(design, catalogue), catalogue.hull(design.hull_size).engines
    if not 1 <= engines <= most:
        yield f"Hull size {design.hull_size} takes {f'1 to {most} engines' if most > 1 else '1 engine'}, not {engines}."
    adf, mr = _ratings(design, catalogue)
    for rating, negative in (("ADF", adf < 0), ("MR", mr < 0)):
        if negative:
            yield f"Its {rating} falls below zero: it needs more engines (A19)."
    if found.starship and not catalogue.drives[_drive(design)].jumps:
        yield f"A {design.drive} drive cannot jump. Make it a system ship, or change the drive."
    if found.starship and design.panels:
        yield "Solar panels are for system ships. A starship needs a fission pile."
    if design.fuel is not None and design.drive != "ion":
        yield "Only an ion ship carries units of fuel."


def _system_faults(found: Survey, fitted: list[Fitting], catalogue: Catalogue) -> Iterator[str]:
    size, count = found.design.hull_size, Counter(fitting.code for fitting in fitted)
    needs = {catalogue.items[code].name: catalogue.items[code].mhs for code in count}
    if armour := _armour(found.design, catalogue):
        needs[f"{found.design.armour} armour"] = armour.mhs
    yield from (f"The {name} needs hull size {least}, not {size}." for name, least in needs.items() if least > size)
    for code, item in catalogue.defences.items():
        if count[code] > 1:
            yield f"A ship has one {item.name}, not {count[code]}."
    if count["MS"] and count[STEALTH]:
        yield "Stealth takes the place of a masking screen. Fit one or the other (A18)."
    if found.mhs > found.most_mhs:
        yield f"Weapons, defences and armour add up to MHS {found.mhs}; the limit is {found.most_mhs} (A22)."
    if found.volume > found.room:
        yield f"Its systems fill {found.volume:,.1f} m³, and the hull has room for {found.room:,.1f} (A21)."


def _faults(found: Survey, catalogue: Catalogue) -> Iterator[str]:
    design, size = found.design, found.design.hull_size
    if (design.hatches or 1) > size:
        yield f"A hull has at most as many hatches as its size: {size}, not {design.hatches}."
    if fault := yard_fault(design.yard, _yard(design, catalogue), size, found.starship):
        yield fault
    band = [default_parabatteries(each) for each in range(1, LARGEST_HULL + 1) if size_index(each) == size_index(size)]
    if not band[0] <= _parabatteries(design) <= band[-1]:
        yield f"Hull size {size} carries {band[0]} to {band[-1]} parabatteries, not {design.parabatteries} (B19)."


def _warnings(found: Survey) -> Iterator[str]:
    ship = found.ship
    if ship.adf == 0:
        yield "With ADF 0 it can never change speed."
    elif ship.adf < 1:
        yield "With an ADF under 1 it can thrust only in some turns (A20)."
    if ship.mr == 0:
        yield "With MR 0 it can never turn."
    if ship.plant and not ship.plant.piles:
        _, area = panels_to_sustain(ship.hull_size, ship.engines, standard_tables().power)
        if ship.plant.panels < area:
            cure = "a fission pile" if found.starship else f"a fission pile, or {area:,} m² of panels for ADF 1"
            yield f"Its batteries will run down under ion-power. It needs {cure}."
    if not (ship.radar or ship.energy_sensors):
        yield "With no radar or energy sensor it is blind under sensors."
