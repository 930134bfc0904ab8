"""Conditions in plain words, and how each joins the order that it governs."""

from collections.abc import Callable

from engine.advice.plain.meaning import Heard
from engine.common.refusal import Refusal
from engine.model.orders import Evade, Fire, Icm, Order
from engine.model.ships import Ship

OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
IN_RANGE, ATTACKED = "in range", "attacked"


def _whose(heard: Heard) -> str:
    if heard.has("ENEMY", "foe"):
        return f"{heard.enemy} "
    if heard.has("it") and heard.mentioned:
        raise Refusal(f"That condition could be about {heard.craft.tag} or {heard.mentioned}. Name the ship.")
    others = heard.has("FRIEND") and heard.craft.tag not in heard.value("FRIEND")
    return f"{heard.friend} " if others else ""


def _hull(heard: Heard) -> str:
    amount = f"{heard.value('PERCENT')}%" if heard.has("PERCENT") else heard.value("NUMBER")
    return f"{_whose(heard)}hull {heard.value('SIGN') or '<='} {amount}"


def _losses(heard: Heard) -> str:
    whose = _whose(heard)
    if not heard.has("PERCENT", "NUMBER"):
        return f"{whose}hull < 100%"
    sign = {None: "<=", ">=": "<=", ">": "<", "<": ">", "<=": ">=", "=": "="}[heard.value("SIGN")]
    if heard.has("PERCENT"):
        return f"{whose}hull {sign} {100 - heard.value('PERCENT')}%"
    ship = heard.view.craft(whose.strip()) if whose else heard.craft
    if not isinstance(ship, Ship):
        raise Refusal("Give the hull that is left, as in: if hull < 20")
    return f"{whose}hull {sign} {ship.hull - heard.value('NUMBER')}"


def _range(heard: Heard) -> str:
    if heard.has("FRIEND") and heard.craft.tag not in heard.value("FRIEND"):
        raise Refusal(f"{heard.craft.tag} can test only its own range to a ship, not {heard.friend}'s.")
    to = f" to {heard.enemy}" if heard.has("ENEMY") or (heard.has("it") and heard.mentioned) else ""
    if heard.has("NUMBER"):
        return f"range{to} {heard.value('SIGN') or '<='} {heard.value('NUMBER')}"
    scale = heard.view.geometry.scale
    if heard.has("alongside"):
        return f"range{to} <= {scale}"
    if heard.has("WEAPONS"):
        return f"range{to} <= {min(heard.view.tables.weapons[code].range for code in heard.value('WEAPONS')) * scale}"
    return IN_RANGE


def _bare_range(heard: Heard) -> str:
    if not (heard.has("ENEMY", "foe") or heard.found["SIGN"][0].word in ("within", "inside", "closer than")):
        raise Refusal(f"Say what {heard.value('NUMBER')} measures, as in: hull below 20, or: range below 5")
    return _range(heard)


def _figure(subject: str, sign: str) -> Callable[[Heard], str]:
    return lambda heard: (
        f"{subject} {heard.value('SIGN') or sign} {heard.value('NUMBER') or heard.value('PERCENT') or 0}"
    )


def _untestable(heard: Heard) -> str:
    raise Refusal(
        "A condition can test hull, range, odds, speed or the turn, but not ammunition or a loss. "
        "For a second target, say: fire at S1 or S2"
    )


def next_turn(heard: Heard) -> str:
    return f"turn >= {heard.view.plotting_turn + 1}"


WHO = "FRIEND|ENEMY|all|it? foe?"
NEAR = "ENEMY|it? FRIEND? [foe at_will all becomes range hexes away from nearest able]"
TESTS: list[tuple[str, Callable[[Heard], str]]] = [
    (f"hull PERCENT|NUMBER SIGN? {WHO} [becomes points hull]", _hull),
    (f"lose|damage SIGN? PERCENT|NUMBER? {WHO} [lose damage hull points becomes]", _losses),
    ("odds PERCENT|NUMBER SIGN? [becomes odds]", _figure("odds", ">=")),
    ("at_will PERCENT SIGN", _figure("odds", ">=")),
    (f"PERCENT SIGN|becomes {WHO} [becomes]", _hull),
    ("ENEMY|FRIEND SIGN NUMBER points", _hull),
    (f"range|hexes NUMBER SIGN? {NEAR}", _range),
    (f"SIGN NUMBER {NEAR}", _bare_range),
    (f"alongside {NEAR}", _range),
    (f"range|able WEAPONS? SIGN? {NEAR.replace(' away', '')}", _range),
    ("adf NUMBER SIGN? [becomes]", _figure("adf", "<=")),
    ("mr NUMBER SIGN? [becomes]", _figure("mr", "<=")),
    ("speed NUMBER SIGN [becomes]", _figure("speed", "=")),
    ("round NUMBER SIGN? [from]", _figure("turn", ">=")),
    ("gone ENEMY|FRIEND|it|WEAPONS [all]", _untestable),
    ("away WEAPONS|icm [run]", _untestable),
    ("attacked [becomes]", lambda heard: ATTACKED),
]


def negated(test: str) -> str:
    subject, sign, figure = test.rsplit(" ", 2)
    return f"{subject} {OPPOSITES[sign]} {figure}"


def limits_a_shot(tests: list[str]) -> bool:
    return len(tests) == 1 and tests[0].startswith(("range", "odds")) and " = " not in tests[0]


def governed(text: str, order: Order, tests: list[str]) -> str:
    """Returns an order with its conditions, as a limit on fire or on evasion, or else as a trigger."""
    shoots = isinstance(order, Fire) and not order.hold
    if tests == [ATTACKED] and isinstance(order, Evade | Icm):
        return "evade if risk > 0" if text == "evade" else text
    if ATTACKED in tests:
        raise Refusal("Only evasion and ICMs can wait for an attack. A condition may test hull, range, speed or turn.")
    if IN_RANGE in tests and not shoots:
        raise Refusal(f"Say at what range to “{text}”, as in: if range <= 5")
    limits = [test for test in tests if shoots and test.startswith(("range", "odds"))]
    trigger = [test for test in tests if test not in limits and test != IN_RANGE]
    text += f" when {' and '.join(limits)}" if limits else ""
    return f"if {' and '.join(trigger)} then {text}" if trigger else text
