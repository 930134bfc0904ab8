"""A free set-up by keys: nudge a ship about, and hide mines and seekers where it stands."""

from functools import partial

from engine.advice.plotting import Key, Pad
from engine.advice.sheets import OrderChecker
from engine.model.orders import Place, Sow
from engine.model.ships import Craft
from engine.model.view import View
from engine.rules.standing_orders import orders_of
from engine.space.geometry import DIRECTIONS, Point


def pad(view: View, craft: Craft, stride: int) -> Pad:
    """`stride` is how far a direction key moves it, in the base game's hexes."""
    return _pad(OrderChecker(view), craft, stride)


def _pad(checker: OrderChecker, craft: Craft, stride: int) -> Pad:
    view, geometry = checker.view, checker.view.geometry
    placed = next(iter(orders_of(view, craft, Place)), Place(craft.at))
    at, facing = placed.at, craft.facing if placed.facing is None else placed.facing
    speed = geometry.range((0, 0), view.drift(craft)) if placed.speed is None else placed.speed

    def key(label: str, at: Point = at, facing: int = facing, speed: int = speed) -> Key:
        heading = geometry.typed_heading(facing)
        return Key(label, lambda: f"{craft.tag}: place {geometry.place(at)} facing {heading} speed {speed}")

    def moves(*names: str) -> list[Key]:
        return [key(name, at=geometry.ahead(at, DIRECTIONS[name], stride * geometry.scale)) for name in names]

    step = geometry.scale * view.rules.movement.speed_step
    rows = [
        [*moves("NW", "N", "NE"), key("Faster", speed=speed + step)],
        [*moves("SW", "S", "SE"), key("Slower", speed=max(0, speed - step))],
        [key("Turn left", facing=(facing - 60) % 360), key("Turn right", facing=(facing + 60) % 360)],
    ]
    centre = geometry.place(at)
    rows = rows if checker.can_obey(craft, "stop") else [[]]
    for label, word in (("Mine here", "mine"), ("Seeker here", "seeker")):
        if checker.can_obey(craft, f"{word} {centre}"):
            rows[-1].append(Key(label, partial(_sow, view, craft, f"{word} {centre}")))
    return [*filter(None, rows), [Key("Reset", lambda: f"{craft.tag}: clear plot")]]


def can_set_up(checker: OrderChecker, craft: Craft) -> bool:
    return checker.view.side in checker.view.zones and len(_pad(checker, craft, 1)) > 1


def _sow(view: View, craft: Craft, text: str) -> str:
    """A sheet's mines replace the last sheet's, so it repeats them."""
    return f"{craft.tag}: {'; '.join(dict.fromkeys([*(order.text for order in orders_of(view, craft, Sow)), text]))}"
