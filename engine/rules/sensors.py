"""The `sensors` option: who sees which ship, and so who hears of which event (B13)."""

from typing import NamedTuple

from engine.model.battle import Battle, Secrets, Sighting
from engine.model.events import Event, Fired, Launched, ShipEvent
from engine.model.orders import Reactor, Search, Window
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.rules.detection import Detection
from engine.rules.endings import sides_left
from engine.rules.play import Play
from engine.rules.standing_orders import active_order
from engine.space.geometry import Arc
from engine.space.places import Places

SEARCH_BAND = 5  # the range of a search counts in whole bands of this many hexes


class Echo(NamedTuple):
    """What a craft gives away, which is the same to every side."""

    craft: Craft
    sighting: Sighting | None
    exposed: bool  # to everyone, at any range
    on_radar: bool
    glows: bool  # to energy sensors
    glows_astern: bool


class SensorDetection(Detection):
    """Each side sees only what its radar, energy sensors and lookouts find."""

    orders = (Window, Search, Reactor)
    hides_ships = True

    def in_sight(self, battle: Battle, side: str | None) -> set[str] | None:
        return set.intersection(*(set(battle.secrets[name].sees) for name in ([side] if side else battle.sides)))

    def scan(self, play: Play, events: list[Event]) -> None:
        _scan(self, play, events)

    def sees(self, secrets: Secrets, tag: str) -> bool:
        return tag in secrets.sees

    def ships_in_play(self, view: View) -> int:
        """A side that sees few guesses from its own numbers."""
        return max(super().ships_in_play(view), len(view.friends) * len(view.sides) // 2)

    def in_contact(self, view: View, side: str) -> bool:
        """The range to a hidden ship is secret, so whatever comes into sight counts."""
        if view.side:
            return bool(view.enemies)
        return bool(view.seekers) or any(ship.fate == "present" for ship in view.ships.values())

    def glows(self, ship: Ship, burning: bool) -> bool:
        """Whether energy sensors find a ship from any side."""
        return burning and ship.design.drive != "ion"

    def glows_astern(self, burning: bool) -> bool:
        return False


class ReactorSignatures(SensorDetection):
    """Energy sensors also find a running reactor, and an ion drive from astern."""

    def glows(self, ship: Ship, burning: bool) -> bool:
        design = ship.design
        has_pile = design.drive == "ion" and (design.plant is None or design.plant.piles > 0)
        return (ship.reactor and (has_pile or design.drive == "atomic")) or super().glows(ship, burning)

    def glows_astern(self, burning: bool) -> bool:
        return burning


def _scan(sensors: SensorDetection, play: Play, events: list[Event]) -> None:
    battle = play.battle
    present = play.present()
    windows = Places(play.geometry, (ship for ship in present if ship.window))
    echoes = {craft.tag: _echo(sensors, play, craft, windows) for craft in (*present, *battle.seekers.values())}
    saw = {side: set(secrets.sees) for side, secrets in battle.secrets.items()}
    pictures = {side: _picture(play, side, present, echoes) for side in battle.sides}
    playing = sides_left(battle)
    for side, secrets in battle.secrets.items():
        sees = pictures[side]
        if side not in playing and len(playing) > 1:
            # A side that is out, or neutral, sees what the others all do, or it would blind the channel.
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


def _picture(play: Play, side: str, present: list[Ship], echoes: dict[str, Echo]) -> dict[str, Sighting | None]:
    battle, secrets = play.battle, play.battle.secrets[side]
    watchers = [ship for ship in present if battle.relations.is_friend(side, ship)]
    spotted = {tag for ally in battle.relations.team(side) for tag in battle.secrets[ally].spotted}
    radars = Places(play.geometry, (ship for ship in watchers if ship.design.radar))
    sensors = Places(play.geometry, (ship for ship in watchers if ship.design.energy_sensors))
    sees: dict[str, Sighting | None] = {}
    for craft in (*battle.ships.values(), *battle.seekers.values()):
        if battle.relations.allied(side, craft.side):
            sees[craft.tag] = None
        elif (echo := echoes.get(craft.tag)) is None:
            if craft.tag in secrets.sees:
                sees[craft.tag] = None
        elif echo.exposed or craft.tag in spotted or _detected(play, echo, radars, sensors):
            sees[craft.tag] = echo.sighting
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
        if not active_order(play.view(ship.side), ship, Search):
            continue
        skill = figures.search if ship.crew.search is None else ship.crew.search
        roll = play.roll(100, play.key(ship.tag, "search"))
        play.note(ship, "searched", roll=roll, chance=skill, secret=True)
        for other in play.present():
            hexes = play.geometry.base_hexes(play.geometry.range(ship.at, other.at))
            if not battle.relations.allied(ship.side, other.side) and roll <= skill - figures.search_falloff * (
                hexes // SEARCH_BAND * SEARCH_BAND
            ):
                spotted[ship.side][other.tag] = None
    for side, secrets in battle.secrets.items():
        secrets.spotted = list(spotted[side])


def _detected(play: Play, echo: Echo, radars: Places[Ship], sensors: Places[Ship]) -> bool:
    geometry, figures, craft = play.geometry, play.tables.sensors, echo.craft
    if echo.on_radar and any(radars.within(craft.at, figures.radar * geometry.scale)):
        return True
    return (echo.glows or echo.glows_astern) and any(
        echo.glows or geometry.arc(craft.at, (craft.facing + 180) % 360, watcher.at) is Arc.HEAD_ON
        for watcher in sensors.within(craft.at, figures.energy * geometry.scale)
    )


def _echo(sensors: SensorDetection, play: Play, craft: Craft, windows: Places[Ship]) -> Echo:
    turn, in_window = play.battle.turn, any(windows.within(craft.at, play.geometry.close))
    if not isinstance(craft, Ship):
        return Echo(craft, None, exposed=False, on_radar=not in_window, glows=True, glows_astern=False)
    burning = craft.burned_in == turn
    return Echo(
        craft,
        _sighting(play, craft),
        exposed=craft.exposed_in == turn or craft.surrendered,
        on_radar=not in_window or craft.screen is not None or craft.unveiled_in == turn,
        glows=sensors.glows(craft, burning),
        glows_astern=sensors.glows_astern(burning),
    )


def _sighting(play: Play, craft: Ship) -> Sighting:
    drift = play.rules.movement.drift(craft)
    return Sighting(
        craft.tag, craft.name, craft.side, craft.class_name, craft.at, craft.facing, drift, play.battle.turn
    )
