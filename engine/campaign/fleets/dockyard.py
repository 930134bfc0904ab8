"""Repairs, ammunition and new ships."""

from collections.abc import Iterator
from contextlib import suppress

from engine.campaign.fleets.forces import add_to_fleet, class_names, is_freighter, model_named, new_vessel
from engine.campaign.model.state import Build, CampaignView, Fleet, Obstacle, World
from engine.common.refusal import Refusal
from engine.model.notes import Note, nested
from engine.shipyard.catalogue import Yard
from engine.shipyard.survey import yard_fault
from engine.vessels.vessel import Model
from engine.vessels.yard import broken_systems, hull_lost, mend, rearm, rounds_short, supply_price, yard_days


def yard_at(view: CampaignView, system: str) -> Yard | None:
    """Only its holder may use a yard."""
    grade = view.world.stars.systems[system].yard
    return view.world.catalogue.yards[grade] if grade and view.world.holders.get(system) == view.own.name else None


def needs(fleet: Fleet, work: str) -> bool:
    """Returns whether `repair` or `resupply` has anything to do."""
    if work == "resupply":
        return any(map(rounds_short, fleet.ships))
    return any(hull_lost(vessel) or broken_systems(vessel) for vessel in fleet.ships)


def repair(view: CampaignView, fleet: Fleet) -> bool:
    """Does a round's work, and returns whether that finished it. Away from a yard, only systems are mended."""
    world, yard = view.world, fleet.system and yard_at(view, fleet.system)
    if not yard:
        for vessel in fleet.ships:
            mend(vessel, world.settings.round_days, 0)
        done = not any(map(broken_systems, fleet.ships))
        hulls_damaged = any(map(hull_lost, fleet.ships))
        view.tell("systems-mended" if done else "systems-mending", fleet=fleet.name, hulls_damaged=hulls_damaged)
        return done
    days = [min(world.settings.round_days, yard_days(vessel, yard)) for vessel in fleet.ships]
    _pay(view, sum(days) * world.catalogue.travel.yard_day_price, Note("repairs-bought", {"fleet": fleet.name}))
    for vessel, spent in zip(fleet.ships, days, strict=True):
        mend(vessel, spent, yard.repairs)
    done = not any(yard_days(vessel, yard) for vessel in fleet.ships)
    view.tell("fleet-repaired" if done else "fleet-under-repair", fleet=fleet.name, system=fleet.at)
    return done


def resupply(view: CampaignView, fleet: Fleet) -> None:
    """Ships are rearmed one by one, as far as the credits go."""
    if not has_stores(view, fleet, fleet.system):
        raise Obstacle("no-supplies")
    spent, short = 0, 0
    for vessel in fleet.ships:
        price = supply_price(view.world.catalogue, vessel)
        if price and spent + price > view.own.credits:
            short += 1
        else:
            spent += price
            rearm(vessel)
    view.add_to_ledger(-spent, Note("ammunition-bought", {"fleet": fleet.name}))
    view.tell("fleet-part-supplied" if short else "fleet-resupplied", fleet=fleet.name, short=short)


def trade(view: CampaignView) -> int:
    """Returns what the side's freighters earn in a round. A system has cargo for only one."""
    world, own = view.world, view.own
    served = (name for name in world.held(own.name) if any(is_freighter(each.model) for each in own.present(name)))
    return sum(world.stars.systems[name].income for name in served) * world.settings.trade // 100


def has_stores(view: CampaignView, fleet: Fleet, system: str | None) -> bool:
    """Ammunition is to be had in a system that the side holds, or anywhere from a freighter in the fleet."""
    return view.world.holders.get(system or "") == view.own.name or any(
        is_freighter(each.model) for each in fleet.ships
    )


def hulls_building(view: CampaignView, system: str) -> list[int]:
    return [build.vessel.model.design.hull_size for build in view.own.builds if build.system == system]


def has_room(view: CampaignView, model: Model, system: str) -> bool:
    try:
        build_price(view, model, system)
    except Refusal:
        return False
    return True


def build_price(view: CampaignView, model: Model, system: str) -> int:
    """Refuses a class that cannot be built there."""
    world, yard, size = view.world, yard_at(view, system), model.design.hull_size
    if not yard:
        yours = ", ".join(world.yards(view.own.name))
        raise Refusal(f"You have no yard at {system}. " + (f"Yours are at {yours}." if yours else "Take one first."))
    if fault := yard_fault(str(world.stars.systems[system].yard), yard, size, model.starship):
        raise Refusal(f"The yard at {system} cannot build a {model.name}. {fault}")
    if world.settings.slips is not None:
        if len(hulls_building(view, system)) >= world.settings.slips:
            raise Refusal(f"The yard at {system} builds {world.settings.slips} ships at a time, and is full.")
    elif model.design.weapons and not is_freighter(model) and size > yard.warships:
        limit = f"warships up to hull size {yard.warships}" if yard.warships else "no warships"
        raise Refusal(f"The yard at {system} builds {limit}, and a {model.name} is size {size}.")
    elif (in_hand := sum(hulls_building(view, system))) + size > yard.capacity:
        raise Refusal(
            f"The yard at {system} builds {yard.capacity} hull sizes at a time. "
            f"It has {in_hand} in hand, and a {model.name} is size {size}."
        )
    return max(0, model.price + size * (yard.price - world.catalogue.yards["I"].price))


def offers(view: CampaignView) -> Iterator[tuple[Model, str, int]]:
    """Yields each stock or campaign class that a yard has room for, with that yard and the price."""
    world = view.world
    yards = world.yards(view.own.name)
    for name in class_names(world, {}, world.settings.stock_builds) if yards else ():
        model = model_named(world, name, {})
        for system in yards:
            with suppress(Refusal):
                yield model, system, build_price(view, model, system)


def can_build(view: CampaignView) -> bool:
    return any(price <= view.own.credits for _, _, price in offers(view))


def build_rounds(world: World, model: Model) -> int:
    days = world.settings.build_days
    return world.rounds_for(model.design.hull_size * (world.catalogue.building.days_per_size if days is None else days))


def start_build(view: CampaignView, model: Model, system: str, name: str | None) -> Build:
    """It is paid for at once, so that later orders see what is left."""
    price, vessel, now = build_price(view, model, system), new_vessel(view.own, model, name), view.world.round
    _pay(view, price, Note("build-bought", {"ship": vessel.name}))
    view.own.builds.append(Build(system, vessel, price, now, now + build_rounds(view.world, model) - 1))
    return view.own.builds[-1]


def cancel(view: CampaignView, build: Build) -> None:
    if build.ordered < view.world.round:
        raise Refusal(f"Work on {build.vessel.name} has begun, so it cannot be cancelled.")
    view.own.builds.remove(build)
    view.add_to_ledger(build.price, Note("build-refunded", {"ship": build.vessel.name}))


def launch(view: CampaignView) -> None:
    for build in [build for build in view.own.builds if build.due <= view.world.round]:
        view.own.builds.remove(build)
        fleet = add_to_fleet(view.own, build.vessel, build.system)
        view.tell("build-finished", ship=build.vessel.name, system=build.system, fleet=fleet.name)


def _pay(view: CampaignView, price: int, what: Note) -> None:
    if price > max(0, view.own.credits):
        raise Obstacle("too-dear", note=nested(what), price=price, credits=view.own.credits)
    view.add_to_ledger(-price, what)
