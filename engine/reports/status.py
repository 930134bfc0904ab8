"""The position in words: the moment, one ship, and the whole battle."""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import ceil
from typing import Literal

from engine.common.refusal import Refusal, quote
from engine.common.text import Labelled, Moment, Section, capitalised, count, listing, possessive
from engine.model.battle import Shot
from engine.model.relations import Relations
from engine.model.ships import Craft, Seeker, Ship, System
from engine.model.view import View
from engine.reports.phrases import FATE_WORDS, FAULT_WORDS, called, offset, whereabouts

_MOMENTS = {
    "over": Moment.of("the battle is over"),
    "set-up": Moment.of("set-up"),
    "minute": Moment.of("turn {turn}, minute {minute}"),
    "to-move": Moment.of("turn {turn}, {mover} to move"),
    "mid-move": Moment.of("turn {turn}, {movers} move"),
    "start": Moment("Start of turn {turn}", "the start of turn {turn}", "turn {turn}"),
}

Topic = Literal["damage", "ruined", "stance", "docked", "crew", "stores"]
_HEADINGS: dict[Topic, str] = {
    "damage": "Damage",
    "ruined": "Beyond repair here",
    "stance": "Now",
    "docked": "Docked here",
    "crew": "Crew",
    "stores": "Stores",
}


def moment(view: View) -> str:
    return moment_words(view).title


def moment_words(view: View) -> Moment:
    mover = view.mover or ""
    figures = {"turn": view.turn, "minute": view.minute, "mover": mover, "movers": possessive(mover)}
    return Moment(*(form.format_map(figures) for form in _MOMENTS[_kind_of_moment(view)]))


def _kind_of_moment(view: View) -> str:
    if view.result:
        return "over"
    if view.asking == "set-up":
        return "set-up"
    if view.minute > 1 or (view.minute and view.asking != "orders"):
        return "minute"
    if view.asking == "orders" and view.mover in view.awaited:
        return "to-move"
    if view.mover and view.asking not in ("initiative", "orders"):
        return "mid-move"
    return "start"


def known_ship(view: View, tag: str) -> Ship:
    if tag not in view.ships:
        raise Refusal(f"There is no ship {quote(tag)} in sight.")
    return view.ships[tag]


def course(view: View, craft: Craft) -> str:
    """A craft's place, facing and motion."""
    if isinstance(craft, Ship) and craft.docked_at:
        return f"docked at {craft.docked_at}"
    if isinstance(craft, Ship) and craft.orbit:
        motion = f"orbiting {view.planets[craft.orbit.planet].name}"
    else:
        motion = view.rules.movement.motion_words(craft)
    parts = (whereabouts(view, craft.at).strip(), f"facing {view.geometry.heading(craft.facing)}", motion)
    return ", ".join(filter(None, parts))


def nearest_enemy(view: View, craft: Craft) -> Ship | None:
    enemies = (ship for ship in view.relations.enemies(craft.side, view.sides, view.ships.values()) if ship.targetable)
    return min(enemies, key=lambda ship: view.geometry.distance(craft.at, ship.at), default=None)


def closest_enemies(view: View, one: Ship | None = None) -> tuple[Ship, Ship] | None:
    """The two that are nearest to each other, or `one` and its nearest, if ranges are known."""
    ruler = view.ruler
    if not ruler or view.asking == "set-up":
        return None
    # A provoked neutral has an enemy, but the battle is between the others.
    at_war = (ship for ship in view.ships.values() if not (ship.surrendered or ship.side in view.relations.neutrals))
    ships = [one] if one else at_war
    pairs = [(ship, enemy) for ship in ships if ship.targetable and (enemy := nearest_enemy(view, ship))]
    return min(pairs, key=lambda pair: ruler.distance(pair[0].at, pair[1].at), default=None)


def incoming(view: View) -> list[Shot]:
    """The declared shots that ICMs or evasion can answer."""
    return [shot for shot in view.volley if view.tables.weapons[shot.weapon].kind != "beam"]


def troubles(view: View, ship: Ship) -> list[str]:
    """Lists damage other than to the hull."""
    found = [FAULT_WORDS[fault] for fault in ship.faults]
    if ship.adf < ship.design.adf:
        found.append(f"ADF {ship.adf:g} of {ship.design.adf:g}")
    if ship.mr < ship.design.mr:
        found.append(f"MR {ship.mr} of {ship.design.mr}")
    out = [system.code for system in (*ship.weapons, *ship.defences.values()) if system.out]
    return [*found, f"{'/'.join(out)} out"] if out else found


def stance(view: View, ship: Ship) -> list[str]:
    """What a ship has switched on or off, and how far it has still to run to safety."""
    states = {
        "surrendered": ship.surrendered,
        f"{view.tables.name(ship.screen or '')} up": ship.screen,
        "masked": ship.masked,
        "evading": ship.evading,
        "reactor off": not ship.reactor,
        "window on": ship.window,
    }
    errand = view.errands.get(ship.tag) if ship.fate == "present" else None
    if errand and errand.turns_left:
        base = errand.base if errand.base in view.ships else "its station"
        states[f"needs {count(errand.turns_left, 'more turn')} docked at {base}"] = True
    elif errand and view.ruler:
        left = ceil(errand.distance - view.ruler.distance(errand.start, ship.at))
        states[f"{view.ruler.length(max(left, 0))} from safety"] = True
    return [words for words, holds in states.items() if holds]


def ship_status(view: View, tag: str) -> Section:
    """A ship's record sheet in words, or a seeker's."""
    if seeker := view.seekers.get(tag) or view.own.dormant.get(tag):
        return Section(f"{tag}, {seeker.side} seeker", [_seeker_line(view, seeker)])
    if tag not in view.ships and (seen := view.own.sightings.get(tag)):
        return Section(f"{called(view, tag)}, {seen.side} {seen.class_name}", [_sighting_line(view, tag)])
    ship = known_ship(view, tag)
    design = ship.design
    lines = [
        situation(view, ship),
        f"Hull {max(ship.hull, 0)}/{design.hull}, ADF {ship.adf:g}/{design.adf:g}, MR {ship.mr}/{design.mr}, "
        f"DCR {ship.dcr}.",
    ]
    lists = {
        "Weapons": _systems(view, ship, ship.weapons),
        "Defences": _systems(view, ship, ship.defences.values()),
    }
    lines += [f"{heading}: {', '.join(items)}." for heading, items in lists.items()]
    lines += remarks(view, ship).values()
    if ship.fate == "present" and (enemy := nearest_enemy(view, ship)):
        lines.append(f"Nearest enemy: {enemy.tag}, {offset(view, ship.at, enemy.at)}.")
    return Section(f"{called(view, tag)}, {ship.side} {ship.class_name}", lines)


def situation(view: View, ship: Ship) -> str:
    """A ship's course, or what became of it, as a sentence."""
    words = course(view, ship) if ship.fate == "present" else _fate(view, ship)
    return f"{capitalised(words)}."


def remarks(view: View, ship: Ship) -> dict[Topic, str]:
    """Whatever else there is to say of a ship, in a line for each topic."""
    ledger = ship.ledger
    lists: dict[Topic, list[str]] = {
        "damage": troubles(view, ship),
        "ruined": [view.tables.name(job) for job in ship.ruined],
        "stance": stance(view, ship),
        "docked": [s.tag for s in view.ships.values() if s.docked_at == ship.tag and s.fate == "present"],
        "crew": [f"{name} ({station})" for station, name in ship.crew.names.items()],
        "stores": [f"{ledger.fuel:,} fuel", f"{ledger.seu:,.0f} SEU", f"{ledger.panels:,} m² of panels"]
        if ledger
        else [],
    }
    return {topic: f"{_HEADINGS[topic]}: {', '.join(items)}." for topic, items in lists.items() if items}


def position(view: View) -> list[Section]:
    """All that a map shows, in words."""
    rules = " + ".join((view.rules.name, *view.rules.options))
    terms = Labelled("Rules", f"{rules}. Ends after turn {view.turn_limit}.")
    sections = [Section(f"{view.title}: {moment(view)}", [terms])]
    sections += [
        Section(side_label(view.relations, side), list(_side_lines(view, side)) or ["None in sight."])
        for side in view.sides
    ]
    if terrain := list(terrain_lines(view)):
        sections.append(Section("Also on the map", terrain))
    return sections


def side_label(relations: Relations, side: str) -> str:
    """A side's name, with how it stands to the others unless it is the enemy of all."""
    if side in relations.neutrals:
        foes = [foe for neutral, foe in relations.provoked if neutral == side]
        return f"{side} (neutral, but fires on {listing(foes)})" if foes else f"{side} (neutral)"
    allies = [ally for ally in relations.team(side) if ally != side]
    return f"{side} (allied with {listing(allies)})" if allies else side


def terrain_lines(view: View) -> Iterator[str]:
    for planet in view.planets:
        yield f"{planet.name}, {'a planet' if planet.gravity else 'an asteroid'}{whereabouts(view, planet.at)}."
    if view.asking == "set-up" and view.ruler:
        for side, zone in view.zones.items():
            yield f"{side} sets up within {view.ruler.length(zone.radius)} of {view.ruler.place(zone.centre)}."
    if mines := view.own.mines:
        label = f"{count(len(mines), 'mine')} of yours"
        if view.ruler:
            yield Labelled(label, "; ".join(view.ruler.place(mine.at) for mine in mines) + ".")
        else:
            yield f"{label}."


def _side_lines(view: View, side: str) -> Iterator[str]:
    ships = [ship for ship in view.ships.values() if ship.side == side]
    for ship in sorted(ships, key=lambda ship: ship.fate != "present"):
        name = f"{called(view, ship.tag)} ({ship.class_name})"
        if ship.fate != "present":
            yield Labelled(name, f"{_fate(view, ship)}.")
            continue
        state = ", ".join([f"Hull {ship.hull}/{ship.design.hull}", *troubles(view, ship), *stance(view, ship)])
        enemy = None if ship.docked_at else nearest_enemy(view, ship)
        threat = f" {enemy.tag} is {offset(view, ship.at, enemy.at)}." if enemy else ""
        yield Labelled(name, f"{course(view, ship)}. {state}.{threat}")
    for seeker in (*view.seekers.values(), *view.own.dormant.values()):
        if seeker.side == side:
            yield Labelled(seeker.tag, _seeker_line(view, seeker))
    for tag, seen in view.own.sightings.items():
        if seen.side == side and tag not in view.ships:
            yield Labelled(f"{called(view, tag)} ({seen.class_name})", _sighting_line(view, tag))


def _seeker_line(view: View, seeker: Seeker) -> str:
    if seeker.tag in view.own.dormant:
        return f"Seeker lying dormant{whereabouts(view, seeker.at)}."
    left = view.rules.seekers.fuel(seeker)
    fuel = "" if left is None else f", fuel {left}"
    target = view.own.targets.get(seeker.tag)
    return f"Seeker {course(view, seeker)}{fuel}{f', hunting {target}' if target else ''}."


def _sighting_line(view: View, tag: str) -> str:
    seen = view.own.sightings[tag]
    return f"Last seen in turn {seen.turn}{whereabouts(view, seen.at)}, facing {view.geometry.heading(seen.facing)}."


def _fate(view: View, ship: Ship) -> str:
    if ship.fate == "due" and (arrival := view.arrivals.get(ship.tag)):
        times = [f"in turn {arrival.turn}"] if arrival.turn else []
        times += [f"once {arrival.after} is gone"] if arrival.after else []
        return f"due {' or '.join(times)}".strip()
    return f"destroyed by {ship.killed_by}" if ship.killed_by else FATE_WORDS[ship.fate]


def _systems(view: View, ship: Ship, systems: Iterable[System]) -> list[str]:
    alike = Counter(_system(view, ship, system) for system in systems)
    return [name if number == 1 else f"{name} ×{number}" for name, number in alike.items()] or ["none"]


def _system(view: View, ship: Ship, system: System) -> str:
    name = view.tables.name(system.code)
    if system.full is not None:
        name += f" {view.rounds(ship, system)}/{system.full}"
    return f"{name} (out)" if system.out else name
