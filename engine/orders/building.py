"""Turns each parsed order into its record, in the battle's own units."""

from collections.abc import Callable
from typing import Any

from lark import Token, Transformer, Tree, v_args
from lark.exceptions import VisitError
from msgspec.structs import replace

from engine.common.refusal import Refusal, quote
from engine.model import orders as order
from engine.model.orders import Condition, Conditions, Fire, Order, fire_text
from engine.model.tables import SCREENS
from engine.model.view import View
from engine.space.geometry import FARTHEST, FASTEST, Point
from engine.space.table import whole_inches

MOST_CONDITIONS = 8
MOST_LISTED = 20  # weapons, targets or repair jobs in one order
# A limit on fire, as the field that it sets.
Clause = tuple[str, Any]


def _always(made: Order) -> Callable[["Builder"], Order]:
    return lambda self: made


def _from_parts(kind: Callable[..., Order]) -> Callable[..., Order]:
    return lambda self, *parts: kind(*parts)


def _whole(number: float, least: int, most: int) -> int:
    if number % 1 or not least <= number <= most:
        raise Refusal(f"it needs a whole number from {least} to {most}")
    return int(number)


def _length(number: float) -> float:
    if not 0 <= number <= FARTHEST:
        raise Refusal(f"a distance is from 0 to {FARTHEST:,}")
    return number


@v_args(inline=True)
class Builder(Transformer[Token, Any]):
    """One method for each rule of the grammar."""

    def __init__(self, view: View, sheet: str) -> None:
        super().__init__()
        self.geometry, self.sheet = view.geometry, sheet

    def __default_token__(self, token: Token) -> Any:
        return token.value

    def tokens(self, tree: Tree[Token]) -> list[Token]:
        return [child for child in tree.children if isinstance(child, Token)]

    def source(self, tree: Tree[Token]) -> str:
        """An order as typed, but with tags for names, so that it reads the same whoever else comes into sight."""
        pieces, place = [], tree.meta.start_pos
        for ship in tree.scan_values(lambda token: isinstance(token, Token) and token.type == "SHIP"):
            pieces += [self.sheet[place : ship.start_pos], ship.value]
            place = ship.end_pos or 0
        return " ".join("".join([*pieces, self.sheet[place : tree.meta.end_pos]]).split())

    def _build(self, tree: Tree[Token], part: Tree[Token]) -> Any:
        try:
            return self.transform(part)
        except VisitError as error:
            if isinstance(error.orig_exc, Refusal):
                raise Refusal(f"In {quote(self.source(tree))}: {str(error.orig_exc).rstrip('.')}.") from None
            raise

    def minutes(self, tree: Tree[Token]) -> tuple[int, int]:
        first, last = self.tokens(tree)[0].value
        if not 1 <= first <= last <= 10:
            raise Refusal(f"A turn has minutes 1 to 10, in that order, so not {quote(self.source(tree))}.")
        return first, last

    def trigger(self, tree: Tree[Token]) -> Conditions:
        conditions: Conditions = self._build(tree, next(tree.find_data("conditions")))
        return conditions

    def orders(self, tree: Tree[Token]) -> list[Order]:
        built = self._build(tree, tree)
        return built if isinstance(built, list) else [replace(built, text=self.source(tree))]

    trim = _always(order.Trim())
    skim = _always(order.Skim())
    steady = _always(order.Steady())
    drop_seeker = _always(order.Drop("S"))
    stop = _always(order.Stop())
    orbit = _always(order.Orbit())
    flee = _always(order.Flee())
    coast = _always(order.Coast())
    coast_until_contact = _always(order.Coast(until_contact=True))
    never_evade = _always(order.Evade((Condition("risk", ">", 100),)))
    mask = _always(order.Mask())
    launch_fighters = _always(order.LaunchFighters())
    wake = _always(order.Wake())
    search = _always(order.Search())
    first = _always(order.Initiative(first=True))
    last = _always(order.Initiative(first=False))
    face = _from_parts(order.Face)
    match = _from_parts(order.Match)
    face_ship = _from_parts(order.FaceShip)
    goto = _from_parts(order.Goto)
    dock = _from_parts(order.Dock)
    follow = _from_parts(order.Follow)
    screen = _from_parts(order.Screen)
    cover = _from_parts(order.Cover)
    shoot_seekers = _from_parts(order.ShootSeekers)
    launch_seeker = _from_parts(order.LaunchSeeker)
    window = _from_parts(order.Window)
    reactor = _from_parts(order.Reactor)
    clear = _from_parts(order.Clear)

    def point(self, first: float, second: float) -> Point:
        if max(abs(first), abs(second)) > FARTHEST:
            raise Refusal(f"coordinates run to {FARTHEST:,} either way")
        return self.geometry.point(first, second)

    def heading(self, degrees: float) -> int:
        if degrees % self.geometry.facing_step:
            raise Refusal("a facing is N, NE, SE, S, SW or NW" if self.geometry.grid else "use whole degrees")
        return _whole(degrees, 0, 360) % 360

    def _speed(self, speed: float) -> int:
        return _whole(speed if self.geometry.grid or speed < 0 else whole_inches(speed), 0, FASTEST)

    def speed(self, speed: float) -> Order:
        if speed < 0:
            raise Refusal("give the new speed, not the change")
        return order.Speed(self._speed(speed))

    def forward(self, distance: float) -> Order:
        return order.Forward(_whole(distance, 0, FASTEST) if self.geometry.grid else _length(distance))

    def right(self, amount: float | None) -> order.Turn:
        """Hexsides on hexes, and degrees on the table."""
        if amount is None:
            return order.Turn(60)
        if self.geometry.grid:
            if amount not in (1, 2, 3, 60, 120, 180):
                raise Refusal("on hexes a turn is 1 to 3 hexsides, and a distance needs fwd before it")
            return order.Turn(int(amount if amount >= 60 else 60 * amount))
        return order.Turn(_whole(amount, 1, 180))

    def left(self, amount: float | None) -> Order:
        return order.Turn(-self.right(amount).degrees)

    def burn(self, points: float | None) -> Order:
        return order.Burn(1 if points is None else _whole(points, 1, 10))

    def mine(self, at: Point | None) -> Order:
        return order.Drop("M") if at is None else order.Sow("M", at)

    def sow_seeker(self, at: Point) -> Order:
        return order.Sow("S", at)

    def place(self, at: Point, facing: int | None, speed: float | None) -> Order:
        return order.Place(at, facing, None if speed is None else self._speed(speed))

    def intercept(self, target: str, distance: float | None) -> Order:
        return order.Intercept(target, None if distance is None else _length(distance))

    def hold_range(self, distance: float, target: str) -> Order:
        return order.HoldRange(target, _length(distance))

    def _all(self, *parts: Any) -> tuple[Any, ...]:
        if len(parts) > MOST_LISTED:
            raise Refusal(f"an order lists at most {MOST_LISTED} weapons, targets or repairs")
        return parts

    guns = targets = clauses = _all

    def _one(self, word: object) -> object:
        return word

    percent = priority = _one

    def switch(self, word: str) -> bool:
        return word == "on"

    def fire(self, weapons: tuple[str, ...], targets: tuple[str, ...], clauses: tuple[Clause, ...]) -> list[Order]:
        if len(dict(clauses)) < len(clauses):
            raise Refusal("a limit is given twice; join conditions with “and”")
        fires = [Fire(**dict(clauses), weapon=weapon, targets=targets) for weapon in weapons or (None,)]
        return [replace(fire, text=fire_text(fire)) for fire in fires]

    def hold(self, weapons: tuple[str, ...]) -> list[Order]:
        return [Fire(weapon=weapon, hold=True, text=f"hold {weapon or 'fire'}") for weapon in weapons or (None,)]

    def limits(self, clause: Clause) -> Order:
        return order.Limits(**dict([clause]))

    def when(self, conditions: Conditions) -> Clause:
        return "when", conditions

    def postfix(self, _if: str, conditions: Conditions) -> Clause:
        return self.when(conditions)

    def keep(self, rounds: float) -> Clause:
        return "keep", _whole(rounds, 0, 99)

    def salvo(self, rounds: float) -> Clause:
        return "salvo", _whole(rounds, 1, 99)

    def aim(self, system: str) -> Clause:
        return "aim", system

    def icm(self, count: float, against: str | None, keep: float | None) -> Order:
        return order.Icm(_whole(count, 0, 99), against, _whole(keep or 0, 0, 99))

    def evade(self, *parts: Any) -> Order:
        return order.Evade(parts[-1] or ())

    def raise_screen(self, screen: str) -> Order:
        if screen == "MS":
            return order.Mask()
        if screen not in SCREENS:
            raise Refusal("the screens are proton, electron and stasis")
        return order.Raise(screen)

    def lower_screen(self, screen: str = SCREENS[0]) -> Order:
        if screen not in SCREENS:
            raise Refusal("only a proton, electron or stasis screen can be lowered")
        return order.Raise(None)

    def job(self, system: str, points: float | None) -> tuple[str, int | None]:
        return system, None if points is None else _whole(points, 1, 100)

    def repair(self, *jobs: tuple[str, int | None]) -> Order:
        return order.Repair(self._all(*jobs))

    def stress(self, sign: str | None, limit: float) -> Order:
        if sign in (">", ">="):
            raise Refusal("stress is an upper limit, as in stress <= 10")
        return order.Stress(max(0, _whole(limit, 0, 100) - (sign == "<")))

    def conditions(self, *conditions: Condition) -> Conditions:
        if len(conditions) > MOST_CONDITIONS:
            raise Refusal(f"an order takes at most {MOST_CONDITIONS} conditions")
        return conditions

    def condition(
        self,
        of: str | None,
        subject: order.Subject,
        to: str | None,
        sign: order.Sign,
        value: float,
        percent: str | None,
    ) -> Condition:
        if to and (of or subject != "range"):
            raise Refusal("only range takes “to”, as in range to S1 <= 4")
        if percent and subject not in ("hull", "odds", "risk"):
            raise Refusal(f"{subject} is not a percentage")
        return Condition(subject, sign, value, bool(percent) and subject == "hull", of or to)
