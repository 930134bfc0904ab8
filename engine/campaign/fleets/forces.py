"""Classes that can be built, and the naming, grouping, weighing and losing of ships."""

import re
from collections.abc import Iterable, Mapping
from itertools import count
from math import sqrt

from engine.campaign.model.format import MOST_FLEETS, MOST_SHIPS
from engine.campaign.model.state import CampaignView, Cause, Fleet, Loss, Side, World
from engine.common.refusal import Refusal
from engine.common.text import listing
from engine.common.user_input import LONGEST_NAME, fold, pick, tidy_name
from engine.model.ship_classes import standard_classes
from engine.model.tables import standard_tables
from engine.rulesets.registry import rules_for
from engine.scenarios.points import price
from engine.shipyard.design import Design
from engine.travel.jumps import Astrogator
from engine.vessels.crews import Characters, best_astrogator
from engine.vessels.vessel import Model, Vessel, design_model, stock_model, stranded, vessel_named

Designs = Mapping[str, Design]


def class_names(world: World, designs: Designs, stock: bool) -> list[str]:
    return list(dict.fromkeys([*designs, *world.classes, *(standard_classes() if stock else ())]))


def model_named(world: World, typed: str, designs: Designs, stock: bool = True) -> Model:
    """Returns one of the campaign's own classes, a saved design or a stock class."""
    names = {name: name for name in class_names(world, designs, stock)}
    name = pick(
        typed, names | {f"{name}s": name for name in names if f"{name}s" not in names}, "class to be had called"
    )
    if name in world.classes or name not in designs:
        design = world.classes.get(name) or standard_classes()[name]
        return stock_model(name, design, world.catalogue, world.prices.get(name))
    if designs[name].as_written and not stock:
        raise Refusal(f"{name} is outside the yard's rules, and this campaign builds only what is within them.")
    return design_model(name, designs[name], world.catalogue)


def unused_name(wanted: str, taken: Iterable[str], first: int = 1) -> str:
    """Returns the name, with a number if it needs one to be new. From a `first` of 1 or more it always has one."""
    folded = set(map(fold, taken))
    numbered = (f"{wanted[: LONGEST_NAME - 4].strip()} {number}" if number else wanted for number in count(first))
    return next(name for name in numbered if fold(name) not in folded and not (first == 0 and name.endswith(" 1")))


def new_vessel(side: Side, model: Model, typed: str | None) -> Vessel:
    """Returns a new ship, which the caller puts in a fleet or a yard."""
    taken = [vessel.name for vessel in (*side.vessels(), *(build.vessel for build in side.builds))]
    if len(taken) >= MOST_SHIPS:
        raise Refusal(f"A side has at most {MOST_SHIPS} ships, counting those being built.")
    if typed is None:
        number = side.numbered[model.name] = side.numbered.get(model.name, 0) + 1
        return Vessel(unused_name(model.name[0].upper() + model.name[1:], taken, number), model)
    name = tidy_name(typed, "ship")
    if fold(name) in map(fold, taken):
        raise Refusal(f"{side.name} already has a ship called {name}. Choose another name.")
    return Vessel(name, model)


def new_fleet(side: Side, typed: str, at: str) -> Fleet:
    name = tidy_name(typed, "fleet")
    if fold(name) in ("all", *(fold(fleet.name) for fleet in side.fleets)):
        raise Refusal(f"The name {name} is taken. Choose another for the fleet.")
    if len(side.fleets) >= MOST_FLEETS:
        raise Refusal(f"A side has at most {MOST_FLEETS} fleets. Join some together first.")
    side.fleets.append(Fleet(name, [], at))
    return side.fleets[-1]


def add_to_fleet(side: Side, vessel: Vessel, system: str) -> Fleet:
    """Puts a new ship in a fleet that is staying at the system, and that it will not hold back.

    Freighters keep to fleets of their own, which withdraw from a battle."""
    trades = is_freighter(vessel.model)
    for fleet in side.fleets:
        can_jump = not stranded(fleet.ships)
        is_alike = can_jump == vessel.model.starship and is_convoy(fleet) == trades
        if fleet.system == system and not fleet.orders and is_alike:
            break
    else:
        name = "Freight" if trades else "Reserve" if vessel.model.starship else "Guard"
        side.fleets.append(fleet := Fleet(unused_name(name, (each.name for each in side.fleets), 0), [], system))
        fleet.stance = "withdraw" if trades else "attack"
    fleet.ships.append(vessel)
    return fleet


def fleet_named(side: Side, typed: str) -> Fleet:
    """A name's later words will do, as `nova` does for Strike Force NOVA, if no fleet's name starts with them."""
    places = {fleet.name: place for place, fleet in enumerate(side.fleets)}
    if not any(fold(name).startswith(fold(typed)) for name in places):
        tails = {name: [name.split(" ", cut)[-1] for cut in range(1, name.count(" ") + 1)] for name in places}
        found = [name for name in places if any(fold(tail).startswith(fold(typed)) for tail in tails[name])]
        if len(found) == 1:
            return side.fleets[places[found[0]]]
    return side.fleets[pick(typed, places, "fleet called")]


def is_idle(fleet: Fleet) -> bool:
    """An idle fleet could go somewhere, and has not been told to."""
    return not (fleet.orders or fleet.voyage or stranded(fleet.ships))


def is_freighter(model: Model) -> bool:
    return model.design.shape == "freighter"


def wants_orders(fleet: Fleet) -> bool:
    """A militia at home is doing its job."""
    return is_idle(fleet) and not is_garrison(fleet)


def is_garrison(fleet: Fleet) -> bool:
    """A fleet with a station is one, and so is a militia at home."""
    at_home = all(vessel.home == fleet.system for vessel in fleet.ships)
    return at_home or fleet.has_station


def points(world: World, ships: Iterable[Vessel]) -> int:
    return price(map(Vessel.ship, ships), rules_for(world.settings.rules))


def ships_named(fleet: Fleet, typed: str) -> list[Vessel]:
    """Returns a ship by its name, or several by number and class, as in `2 frigates` or `all scouts`."""
    number, _, rest = typed.strip().partition(" ")
    is_name = any(fold(vessel.name) == fold(typed) for vessel in fleet.ships)
    if is_name or not rest or not re.fullmatch("[1-9][0-9]?|all", number.casefold()):
        return [vessel_named(fleet.ships, typed)]
    classes = {vessel.model.name for vessel in fleet.ships}
    # The last word will do, as `scouts` does for assault scouts, unless two classes share it.
    found = {name for name in classes if fold(rest) in (fold(name), fold(f"{name}s"))}
    found = found or {name for name in classes if fold(rest).removesuffix("s") == fold(name.split()[-1])}
    if len(found) != 1:
        raise Refusal(f"Name one of {fleet.name}'s classes: {listing(sorted(classes), 12)}.")
    ships = [vessel for vessel in fleet.ships if vessel.model.name in found]
    wanted = int(number) if number.isdigit() else len(ships)
    if wanted > len(ships):
        raise Refusal(f"{fleet.name} has only {len(ships)} of that class.")
    return ships[-wanted:]


def is_convoy(fleet: Fleet) -> bool:
    return all(is_freighter(vessel.model) for vessel in fleet.ships)


def armed(ships: Iterable[Vessel]) -> bool:
    return any(vessel.model.design.weapons for vessel in ships)


def strength(ships: Iterable[Vessel]) -> int:
    """Returns a rough measure of a force, from the hull and the weapons that each ship has left."""
    weapons, total = standard_tables().weapons, 0.0
    for ship in map(Vessel.ship, ships):
        working = [gun for gun in ship.weapons if not gun.out]
        shares = [1 if gun.rounds is None else min(gun.rounds, 4) / 6 for gun in working]
        total += sqrt(
            ship.hull * sum(weapons[gun.code].damage.average * s for gun, s in zip(working, shares, strict=True))
        )
    return round(total)


def lose(view: CampaignView, vessels: Iterable[Vessel], how: Cause) -> None:
    own, names = view.own, {vessel.name for vessel in vessels}
    for fleet in own.fleets:
        own.losses += [
            Loss(
                view.world.round,
                own.name,
                vessel.name,
                vessel.model.name,
                vessel.model.design.kind,
                how,
                fleet.at,
                vessel.battles,
                vessel.kills,
                militia=bool(vessel.home),
            )
            for vessel in fleet.ships
            if vessel.name in names
        ]
    own.remove_ships(names)


def astrogator(view: CampaignView, fleet: Fleet, characters: Characters) -> Astrogator:
    special, usual = view.world.special(view.own.name), view.own.astrogator
    levels = [
        (special.militia_astrogator or usual) if vessel.home else special.astrogators.get(vessel.model.name, usual)
        for vessel in fleet.ships
        if vessel.model.starship
    ]
    return best_astrogator(fleet.ships, characters, max(levels, default=usual))
