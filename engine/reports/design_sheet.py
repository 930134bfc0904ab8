"""A survey in words and columns, narrow enough for a phone."""

from collections import Counter
from fractions import Fraction
from textwrap import wrap

from engine.characters.skill_checks import certification
from engine.model.ship_classes import ShipClass
from engine.shipyard.catalogue import Catalogue
from engine.shipyard.survey import Survey

NAME_WIDTH = 15


def rating(value: float) -> str:
    """A rating of 1.5 is written `1 1/2`."""
    whole, part = divmod(Fraction(value).limit_denominator(100), 1)
    return f"{whole} {part}" if whole and part else str(whole or part)


def ratings_line(ship: ShipClass) -> str:
    return f"ADF {rating(ship.adf)} · MR {ship.mr} · hull {ship.hull} · DCR {ship.dcr}"


def figures(found: Survey) -> list[str]:
    ship, kind = found.ship, "starship" if found.starship else "system ship"
    return [
        f"Hull size {ship.hull_size} {ship.drive} {kind}, crew {found.crew:,}",
        ratings_line(ship),
        f"Cost {found.price:,} Cr",
        f"Volume {found.volume:,.0f} of {found.room:,.0f} m³",
        f"MHS {found.mhs} of {found.most_mhs}",
    ]


def bill(found: Survey) -> str:
    rows = [f"{'':{NAME_WIDTH}} {'kCr':>4} {'m³':>5} MHS"]
    for line, count in Counter(found.bill).items():
        *first, last = wrap(f"{line.what} ×{count}" if count > 1 else line.what, NAME_WIDTH, subsequent_indent=" ")
        thousands, volume = count * line.price / 1000, round(count * line.volume)
        price = f"{thousands:.{0 if thousands >= 10 else 1}f}".removesuffix(".0") if thousands else ""
        rows += [*first, f"{last:{NAME_WIDTH}} {price:>4} {volume or '':>5} {count * line.mhs or '':>3}".rstrip()]
    return "\n".join(rows)


def papers(found: Survey, catalogue: Catalogue) -> str:
    """Who may design and fly it, and how long it takes."""
    size, rules = found.design.hull_size, catalogue.building
    pilot, engineer = (certification(skill, size, not found.starship) for skill in ("pilot", "engineer"))
    hatches = found.design.hatches or min(size, catalogue.hull(size).engines)
    return (
        f"Hatches: {hatches}. Needs piloting {pilot}. An engineer of level {engineer} draws it in "
        f"{size * rules.design_days_per_size} days for {size * rules.design_fee_per_size:,} Cr, "
        f"and a class {found.design.yard} yard builds it in {size * rules.days_per_size}."
    )
