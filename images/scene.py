"""What there is to draw, taken from a view and the events that led to it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import NamedTuple

from engine.model.events import Damaged, Event, Fired, Gone, Moved
from engine.model.ship_classes import standard_classes
from engine.model.ships import Craft, Seeker, Ship
from engine.model.view import View
from engine.space.geometry import Point, add


class PlannedTrack(NamedTuple):
    """Where its orders would take a ship."""

    tag: str
    track: list[Point]
    facing: int


@dataclass(slots=True)
class Token:
    """A ship, a seeker or a wreck."""

    tag: str
    side: int
    shape: str
    at: Point
    facing: int
    name: str = ""
    note: str = ""
    hull: float | None = None  # the share that is left
    hurt: int = 0  # points just lost
    maimed: bool = False  # it has just lost more than hull points
    track: list[Point] = field(default_factory=list)  # a point a minute, where there are minutes
    ahead: list[Point] = field(default_factory=list)  # its course if it coasts
    burning: bool = False
    screened: bool = False
    masked: bool = False
    ghost: bool = False  # last seen here, or lying dormant
    wrecked: bool = False
    surrendered: bool = False

    def suffer(self, damage: Damaged) -> None:
        self.hurt += damage.points
        self.maimed |= damage.effect not in ("hull", "double hull", "nothing")


@dataclass(slots=True)
class Salvo:
    """All the beams, or all the rockets, that one ship fired at another."""

    firer: str
    target: str
    beam: bool
    hits: int = 0
    points: int = 0


class Blast(NamedTuple):
    """A mine or a seeker going off."""

    at: Point
    kind: str


@dataclass
class Scene:
    view: View
    tokens: list[Token]
    salvos: list[Salvo] = field(default_factory=list)
    blasts: list[Blast] = field(default_factory=list)
    plans: Sequence[PlannedTrack] = ()
    arcs: Ship | None = None
    steady: bool = False  # in an animation, labels keep to one side of their ships

    @property
    def curved(self) -> bool:
        """A track with a point for each minute samples a curve. A whole move is made of straight legs."""
        return bool(self.view.minute)


def scene_of(view: View, events: Sequence[Event]) -> Scene:
    gone = {event.tag: event for event in events if isinstance(event, Gone)}
    tokens = {token.tag: token for token in tokens_of(view)}
    for tag, token in tokens.items():
        if craft := view.craft(tag):
            token.track, token.ahead = list(craft.track), [] if token.ghost else _ahead(view, craft)
    for tag, event in gone.items():
        if event.fate == "destroyed" and (wreck := departed(view, event)):
            tokens[tag] = wreck
    for tag, track in tracks(events).items():
        if tag in tokens and not tokens[tag].ghost:
            tokens[tag].track = track
    for damage in events:
        if isinstance(damage, Damaged) and damage.tag in tokens:
            tokens[damage.tag].suffer(damage)
    return Scene(view, list(tokens.values()), salvos(view, events), blasts(view, events))


def tokens_of(view: View) -> list[Token]:
    """All that stands on the map, without its movement. Fighters in a hangar are a count on their host."""
    present = [ship for ship in view.ships.values() if ship.fate == "present"]
    hangars = Counter(ship.docked_at for ship in present if not ship.targetable)
    tokens = [ship_token(view, ship) for ship in present if ship.targetable]
    for token in tokens:
        if hangars[token.tag]:
            token.note = f"{token.note} +{hangars[token.tag]}".strip()
    tokens += [seeker_token(view, seeker) for seeker in (*view.seekers.values(), *view.own.dormant.values())]
    for tag, seen in view.own.sightings.items():
        if tag not in view.ships:
            side, note = view.sides.index(seen.side), f"seen turn {seen.turn}"
            tokens.append(Token(tag, side, _shape_of(seen.class_name), seen.at, seen.facing, note=note, ghost=True))
            tokens[-1].ahead = [seen.at, add(seen.at, seen.drift)]
    return tokens


def ship_token(view: View, ship: Ship) -> Token:
    return Token(
        ship.tag,
        view.sides.index(ship.side),
        ship.design.shape,
        ship.at,
        ship.facing,
        name="" if ship.name == ship.tag else ship.name,
        note=_standing(view, ship),
        hull=ship.hull / ship.design.hull,
        burning="fire" in ship.faults,
        screened=ship.screen is not None,
        masked=ship.masked,
        surrendered=ship.surrendered,
    )


def _standing(view: View, ship: Ship) -> str:
    if ship.surrendered:
        return "surrendered"
    return "neutral" if ship.side in view.relations.neutrals else ""


def seeker_token(view: View, seeker: Seeker) -> Token:
    target = view.own.targets.get(seeker.tag)
    note, dormant = f"→ {target}" if target else "", seeker.tag in view.own.dormant
    return Token(
        seeker.tag, view.sides.index(seeker.side), "seeker", seeker.at, seeker.facing, note=note, ghost=dormant
    )


def departed(view: View, gone: Gone) -> Token | None:
    """The wreck of a ship, or of a seeker that was shot down."""
    if ship := view.ships.get(gone.tag):
        side, name = view.sides.index(ship.side), "" if ship.name == ship.tag else ship.name
        return Token(ship.tag, side, ship.design.shape, gone.at, ship.facing, name, wrecked=True)
    owner = launcher_side(view, gone.tag)
    if owner is not None and gone.by and gone.cause in view.tables.weapons and gone.cause != "S":
        return Token(gone.tag, owner, "seeker", gone.at, 0, wrecked=True)
    return None


def launcher_side(view: View, seeker: str) -> int | None:
    """A seeker that is gone has left only its tag, which is its ship's and some small letters."""
    launcher = view.ships.get(seeker.rstrip(ascii_lowercase))
    return view.sides.index(launcher.side) if launcher else None


def tracks(events: Iterable[Event]) -> dict[str, list[Point]]:
    found: dict[str, list[Point]] = {}
    for event in events:
        if isinstance(event, Moved) and event.path:
            track = found.setdefault(event.tag, [event.path[0]])
            track += event.path[-1:] if event.minute else event.path[1:]
    return found


def salvos(view: View, events: Iterable[Event]) -> list[Salvo]:
    found: dict[tuple[str, str, bool], Salvo] = {}
    by_shot: dict[int | None, Salvo] = {}
    for event in events:
        if isinstance(event, Fired) and (kind := view.tables.weapons[event.weapon].kind) in ("beam", "rocket"):
            key = (event.tag, event.target, kind == "beam")
            by_shot[event.number] = salvo = found.get(key) or found.setdefault(key, Salvo(*key))
            salvo.hits += event.hit
        elif isinstance(event, Damaged) and event.shot in by_shot:
            by_shot[event.shot].points += event.points
    return list(found.values())


def blasts(view: View, events: Iterable[Event]) -> list[Blast]:
    shots = (Blast(event.spot, view.tables.weapons[event.weapon].kind) for event in events if isinstance(event, Fired))
    return list(dict.fromkeys(shot for shot in shots if shot.kind in ("mine", "seeker")))


def _ahead(view: View, craft: Craft) -> list[Point]:
    course = view.rules.movement.expected(view, craft)
    return [craft.at, *(at for at in course if at != craft.at)]


def _shape_of(class_name: str) -> str:
    design = standard_classes().get(class_name)
    return design.shape if design else "frigate"
