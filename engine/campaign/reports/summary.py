"""A side's position in a few lines, for a war that is too large to read ship by ship. The threats come first."""

from collections import Counter
from collections.abc import Iterator

from engine.campaign.fleets import boxes, deployment, reserves, retreats
from engine.campaign.fleets.forces import class_names, is_garrison, model_named
from engine.campaign.fleets.sight import enemies_known, key_systems
from engine.campaign.fleets.threats import Threat, days_from, defenders, points_of, threats, trips
from engine.campaign.model.special_rules import Tally
from engine.campaign.model.state import CampaignView, Fleet, World
from engine.common.text import Labelled, Section, capitalised, count, listing
from engine.reports.campaign_notes import plural, retreat_words, tally_name


def is_on_guard(fleet: Fleet) -> bool:
    """A station is, and so is a militia that waits at home. Neither needs a line of its own."""
    return is_garrison(fleet) and not fleet.orders


def guard_line(fleets: list[Fleet]) -> str:
    stations = sum(vessel.is_station for fleet in fleets for vessel in fleet.ships)
    militias = sum(any(vessel.home for vessel in fleet.ships) for fleet in fleets)
    parts = [count(number, name) for number, name in ((militias, "militia"), (stations, "station")) if number]
    return Labelled("On guard", listing(parts))


def threat_section(view: CampaignView) -> Section:
    """Places where the side has something to lose come first. Each of the rest has one line, the strongest first."""
    lines, elsewhere = [], dict[str, Threat]()
    for threat in threats(view):
        if there := list(defenders(view, threat)):
            lines.append(_threat_line(view, threat, there))
        else:
            earlier = elsewhere[threat.system].fleets if threat.system in elsewhere else []
            elsewhere[threat.system] = threat._replace(fleets=earlier + threat.fleets)
    lines += [_threat_line(view, threat, []) for threat in sorted(elsewhere.values(), key=lambda each: -each.points)]
    if waiting := sum(len(seen.classes) for seen in enemies_known(view) if seen.reserve):
        lines.append(Labelled("Off the map", count(waiting, "enemy ship")))
    return Section("Threats", lines)


def _threat_line(view: CampaignView, threat: Threat, there: list[Fleet]) -> str:
    voyages = [seen.voyage for seen in threat.fleets if seen.voyage]
    when = f"{view.world.round_word} {threat.due}" if voyages else "now"
    if len({seen.voyage and seen.voyage.due for seen in threat.fleets}) > 1:
        when = f"by {when}"
    elif voyages and all(voyage.coasting for voyage in voyages):
        when += " or later"
    words = f"{count(threat.ships, 'ship')}, {threat.points:,} points"
    if there:
        words += f", against your {points_of(view, there):,}"
    if there and (helpers := list(_in_time(view, threat, there))):
        words += f". In reach: {listing(helpers, 3)}"
    if onward := _next_key(view, threat):
        words += f". Could be at {onward}"
    return Labelled(f"{threat.system}, {when}", words)


def _next_key(view: CampaignView, threat: Threat) -> str:
    """Returns the nearest of the side's key systems that the enemy could go on to at a safe speed, and when."""
    world, away = view.world, days_from(view, threat.system)
    keys = [system for system in key_systems(world) if system in away and view.own.present(system)]
    if not (world.in_days and keys) or threat.system in key_systems(world):
        return ""
    nearest = min(keys, key=away.__getitem__)
    there = threat.due if any(seen.voyage for seen in threat.fleets) else world.round - 1
    return f"{nearest} {world.when(there + away[nearest])}"


def _in_time(view: CampaignView, threat: Threat, there: list[Fleet]) -> Iterator[str]:
    for fleet in view.own.fleets if view.world.in_days else ():
        # A militia's astrogators are too poor for a risk to be worth suggesting.
        can_hurry = boxes.fastest_rate(boxes.less_slow_ships(fleet)) > 1 and not fleet.ships[0].home
        for rate in () if fleet in there else (1, 2) if can_hurry else (1,):
            if (trip := trips(view, fleet, rate).get(threat.system)) and trip.due <= threat.due:
                yield fleet.name + (" (at a risk)" if rate > 1 else "")
                break


def outlook_at(view: CampaignView, system: str) -> Iterator[str]:
    """Yields what a fleet would find at a system, in a few words."""
    for threat in threats(view):
        if threat.system == system:
            coming = any(seen.voyage for seen in threat.fleets)
            yield f"enemy {threat.points:,} points" + (f" {view.world.when(threat.due)}" if coming else "")
    guards = [seen for seen in enemies_known(view) if seen.garrison and seen.system == system]
    if guards:
        yield _stations(view.world, [name for seen in guards for name in seen.classes])
        yield f"guard {sum(seen.points for seen in guards):,} points"
    elif own := [vessel.model.name for vessel in view.own.present(system) if vessel.is_station]:
        yield f"your {_stations(view.world, own)}"


def _stations(world: World, classes: list[str]) -> str:
    stations = Counter(name for name in classes if _kind(world, name) == "station")
    return listing(name if many == 1 else f"{many} {plural(name)}" for name, many in stations.items()) or "militia"


def _kind(world: World, class_name: str) -> str:
    """A design of a side's own is taken for a ship."""
    known = class_name in class_names(world, {}, stock=True)
    return model_named(world, class_name, {}).design.kind if known else "ship"


def forces_line(world: World, side: str) -> str:
    """Returns what everyone can see of a side, with how much is left of each thing that its enemies must destroy."""
    classes = Counter(name for seen in world.in_sight if seen.side == side for name in seen.classes)
    kinds = {name: _kind(world, name) for name in classes}

    def left(tally: Tally) -> str:
        name = tally_name(tally.class_name, tally.kinds)
        return count(sum(many for each, many in classes.items() if tally.covers(each, kinds[each])), name, plural(name))

    ships = count(sum(many for name, many in classes.items() if kinds[name] != "station"), "ship")
    wanted = (tally for aim in world.victory if not world.is_aim_of(side, aim) for tally in aim.destroy)
    return ", ".join([ships, *map(left, wanted)])


def aim_lines(view: CampaignView) -> Iterator[str]:
    """Yields how near each aim of destruction is, and the side's own secret condition."""
    world = view.world
    for aim in (aim for aim in world.victory if aim.destroy):
        side = aim.side or view.own.name
        destroyed = retreats.destroyed_by(view, side)
        parts = [
            f"{retreats.tallied(destroyed, tally)} of {tally.count} {plural(tally_name(tally.class_name, tally.kinds))}"
            for tally in aim.destroy
        ]
        yield Labelled(f"Destroyed by {side}", ", ".join(parts))
    if condition := retreats.condition_of(view):
        so_far, mark = retreats.standing(view, condition)
        against = f" to {mark}" if condition.outlost else ""
        yield Labelled("Your secret", f"you retreat on {retreat_words(**condition.figure)}. So far: {so_far}{against}")
    if drones := [vessel.name for vessel in view.own.vessels() if vessel.model.design.shatter]:
        yield Labelled("Shatter drones", listing(drones))


def retreat_terms(world: World) -> Iterator[str]:
    for side, special in world.special_rules.items():
        if special.retreats:
            words = f"{side} retreats on a secret condition, or after {world.round_word} {world.settings.rounds}"
            if needed := special.beaten_by:
                things = plural(tally_name(needed.class_name, needed.kinds))
                words += f", and is then beaten if {needed.count} {things} stand"
            yield f"{words}."


def to_do(view: CampaignView) -> list[str]:
    """Returns what the side should see to before it is ready."""
    if deployment.can_deploy(view):
        free = count(sum(vessel.free for vessel in view.own.vessels()), "unattached ship")
        return [f"You may deploy {free} anywhere, or add them to any fleet. Ready accepts them as they stand."]
    if fault := reserves.wave_fault(view):
        return [capitalised(str(fault))]
    if deployment.is_open(view) and view.own.retreat:
        return ["Your retreat condition can be changed until day 1 is played. It is in the first menu."]
    return []
