"""The `sensors` option: who sees which ship, and so who hears of which event (B13)."""

from collections.abc import Iterable
from itertools import compress, repeat
from math import dist

from engine.battle import Sighting
from engine.endings import sides_left
from engine.events import Event, Fired, Launched, ShipEvent
from engine.orders.standing import ruling
from engine.orders.types import Search
from engine.play import Play
from engine.ships import Craft, Ship
from engine.space.geometry import Arc
from engine.space.table import HAIR


def scan(play: Play, events: list[Event]) -> None:
    """Brings each side's picture up to date, and limits fresh events to the sides that saw them."""
    battle = play.battle
    present = play.present()
    windows = [ship for ship in present if ship.window]
    saw = {side: set(secrets.sees) for side, secrets in battle.secrets.items()}
    pictures = {side: _picture(play, side, present, windows) for side in battle.sides}
    playing = sides_left(battle)
    for side, secrets in battle.secrets.items():
        sees = pictures[side]
        if side not in playing and len(playing) > 1:
            # A side that is out sees what the others all do, or it would blind the channel.
            sees |= {tag: None for tag in pictures[playing[0]] if all(tag in pictures[other] for other in playing)}
        lost = {tag: last for tag, last in secrets.sees.items() if last and tag not in sees}
        secrets.sightings = {tag: last for tag, last in (secrets.sightings | lost).items() if tag not in sees}
        secrets.sees = sees
    play.refresh()
    for event in events:
        if isinstance(event, Launched):  # a seeker can wake and explode between two scans
            saw[battle.ships[event.by].side].add(event.tag)
        # A shot shows itself to all, though a mine does not show its layer.
        if event.audience is None and isinstance(event, ShipEvent) and not isinstance(event, Fired):
            gone = event.tag not in battle.ships and event.tag not in battle.seekers
            sides = [side for side in battle.sides if event.tag in (saw[side] if gone else battle.secrets[side].sees)]
            event.audience = None if sides == battle.sides else tuple(sides)


def _picture(play: Play, side: str, present: list[Ship], windows: list[Ship]) -> dict[str, Sighting | None]:
    battle, secrets = play.battle, play.battle.secrets[side]
    watchers = [ship for ship in present if ship.side == side]
    places, spotted = [play.geometry.xy(ship.at) for ship in watchers], set(secrets.spotted)
    farthest = max(play.tables.sensors.radar, play.tables.sensors.energy) * play.geometry.scale + HAIR
    sees: dict[str, Sighting | None] = {}
    for craft in (*battle.ships.values(), *battle.seekers.values()):
        if craft.side == side:
            sees[craft.tag] = None
        elif isinstance(craft, Ship) and craft.fate != "present":
            if craft.tag in secrets.sees:
                sees[craft.tag] = None
        else:
            # A straight line is never longer than a count of hexes, so this sieve misses no watcher.
            near = compress(watchers, map(farthest.__ge__, map(dist, repeat(play.geometry.xy(craft.at)), places)))
            if craft.tag in spotted or _detected(play, craft, near, windows):
                sees[craft.tag] = _sighting(play, craft)
                # A docked ship shows its base.
                while isinstance(craft, Ship) and craft.docked_at:
                    craft = battle.ships[craft.docked_at]
                    sees[craft.tag] = _sighting(play, craft)
    return sees


def search(play: Play) -> None:
    """A turn at the telescopes: one find-location roll for each searcher, harder for each hex of range."""
    battle, figures = play.battle, play.tables.sensors
    spotted: dict[str, dict[str, None]] = {side: {} for side in battle.sides}
    for ship in play.present():
        if not ruling(play.view(ship.side), ship, Search):
            continue
        skill = figures.search if ship.crew.search is None else ship.crew.search
        roll = play.roll(100, play.key(ship.tag, "search"))
        play.note(ship, "sensors", f"searched by eye (rolled {roll}, needing {skill} less range)", secret=True)
        for other in play.present():
            hexes = play.geometry.base_hexes(play.geometry.range(ship.at, other.at))
            if other.side != ship.side and roll <= skill - figures.search_falloff * (hexes - hexes % 5):
                spotted[ship.side][other.tag] = None
    for side, secrets in battle.secrets.items():
        secrets.spotted = list(spotted[side])


def _detected(play: Play, craft: Craft, watchers: Iterable[Ship], windows: list[Ship]) -> bool:
    geometry, figures = play.geometry, play.tables.sensors
    if isinstance(craft, Ship) and craft.exposed_in == play.battle.turn:
        return True
    unveiled = isinstance(craft, Ship) and (craft.screen is not None or craft.unveiled_in == play.battle.turn)
    in_window = not unveiled and any(geometry.distance(maker.at, craft.at) <= geometry.close for maker in windows)
    for watcher in watchers:
        hexes = geometry.distance(watcher.at, craft.at) / geometry.scale
        if watcher.design.radar and hexes <= figures.radar and not in_window:
            return True
        if watcher.design.energy_sensors and hexes <= figures.energy and _glows(play, craft, watcher):
            return True
    return False


def _glows(play: Play, craft: Craft, watcher: Ship) -> bool:
    if not isinstance(craft, Ship):
        return True
    burning, design = craft.burned_in == play.battle.turn, craft.design
    if burning and design.drive != "ion":
        return True
    if not play.rules.reactor_signature:
        return False
    has_pile = design.drive == "ion" and (design.plant is None or design.plant.piles > 0)
    if craft.reactor and (has_pile or design.drive == "atomic"):
        return True
    return burning and play.geometry.arc(craft.at, (craft.facing + 180) % 360, watcher.at) is Arc.HEAD_ON


def _sighting(play: Play, craft: Craft) -> Sighting | None:
    if not isinstance(craft, Ship):
        return None
    drift = play.rules.movement.drift(craft)
    return Sighting(
        craft.tag, craft.name, craft.side, craft.class_name, craft.at, craft.facing, drift, play.battle.turn
    )
