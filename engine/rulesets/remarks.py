"""What a lobby says of an option that these fleets make idle, or that silences some of their weapons."""

from collections.abc import Callable

from engine.common.text import listing
from engine.model.ships import Ship
from engine.model.view import View
from engine.rules.power import lacks_a_pile


def _idle_without(view: View, thing: str, has_it: Callable[[Ship], object]) -> str | None:
    """Where ships can be hidden, it speaks only of those in sight, so that it betrays nothing."""
    if any(map(has_it, view.ships.values())):
        return None
    if view.rules.detection.hides_ships:
        return f"does nothing unless a hidden ship has {thing}"
    return f"does nothing here, as no ship has {thing}"


def on_beams(view: View) -> str | None:
    weapons = view.tables.weapons
    return _idle_without(view, "a beam", lambda ship: any(weapons[gun.code].kind == "beam" for gun in ship.weapons))


def on_arrays(view: View) -> str | None:
    weapons = view.tables.weapons
    thing = "torpedoes or a rocket battery"
    return _idle_without(view, thing, lambda ship: any(weapons[gun.code].arrays for gun in ship.weapons))


def on_ion_power(view: View) -> str | None:
    short = [
        ship.tag
        for ship in view.ships.values()
        if ship.ledger and any(lacks_a_pile(view.tables, ship.design, gun.code) for gun in ship.weapons)
    ]
    if short:
        return f"silences the heavy beams of {listing(short)}, for want of a second fission pile"
    return _idle_without(view, "an ion drive (stock ships are atomic)", lambda ship: ship.ledger)


def on_panels(view: View) -> str | None:
    return _idle_without(view, "solar panels", lambda ship: ship.ledger and ship.ledger.panels)
