"""Conditions in plain words, and how each joins the order that it governs."""

from collections.abc import Callable

from engine.advice.plain.meaning import Heard
from engine.advice.plain.phrasing import IfIdle, fire
from engine.common.refusal import Refusal
from engine.model.orders import Evade, Fire, Icm, Intercept, Orbit, Order, Repair
from engine.model.ships import Ship

TESTED = "hull, range, speed, ADF, MR, ammunition, the turn or a ship's loss"
OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
IN_RANGE, ATTACKED, BROKEN, ARRIVED = "in range", "attacked", "broken", "arrived"
OUT_OF_RANGE = "out of range"


def _whose(heard: Heard) -> str:
    if heard.has("ENEMY", "foe"):
        return f"{heard.enemy} "
    if heard.has("it") and heard.mentioned:
        if heard.found["it"][0].word not in ("she", "shes", "her") and _shoots(heard):
            return f"{heard.mentioned} "
        raise Refusal(f"That condition could be about {heard.craft.tag} or {heard.mentioned}. Name the ship.")
    others = heard.has("FRIEND") and heard.craft.tag not in heard.value("FRIEND")
    return f"{heard.friend} " if others else ""


def _shoots(heard: Heard) -> bool:
    """A condition hears the order that it governs as the last one."""
    return bool(heard.earlier) and isinstance(heard.earlier[-1], Fire)


def _share(heard: Heard) -> str:
    """A bare percentage is the odds of a shot, and otherwise the hull."""
    if heard.has("FRIEND", "ENEMY", "it", "all", "foe") or not _shoots(heard):
        return _hull(heard)
    if heard.has("becomes") or heard.found["PERCENT"][0].word:
        raise Refusal("Say whether that share is of the hull or the odds, as in: when odds >= 50")
    holds = isinstance(heard.earlier[-1], Fire) and heard.earlier[-1].hold
    if heard.value("SIGN") in ("<", "<=") and not holds:
        raise Refusal("Say whose hull that is, as in: if S1 hull < 50%")
    return _figure("odds", ">=")(heard)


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
    is_a_distance = heard.found["SIGN"][0].word in ("within", "inside", "closer than", "no closer than")
    if not (is_a_distance or heard.has("ENEMY", "foe")):
        raise Refusal(f"Say what {heard.value('NUMBER')} measures, as in: hull below 20, or: range below 5")
    return _range(heard)


def _figure(subject: str, sign: str) -> Callable[[Heard], str]:
    return lambda heard: (
        f"{subject} {heard.value('SIGN') or sign} {heard.value('NUMBER') or heard.value('PERCENT') or 0}"
    )


def lost(heard: Heard) -> str:
    if heard.has("FRIEND", "ENEMY"):
        return f"{heard.ship} hull = 0"
    foes = heard.found.get("foe", ())
    if (foes or heard.mentioned) and all("target" in term.word for term in foes):
        return f"{heard.enemy} hull = 0"
    raise Refusal("Name the ship, as in: if S1 is destroyed")


def _ammunition(heard: Heard) -> str:
    test = f"{heard.value('SIGN') or '<='} {heard.value('NUMBER')}" if heard.has("NUMBER") else "= 0"
    if heard.has("last"):
        test = "<= 1"
    if not heard.has("WEAPONS"):
        codes = ["ICM" if heard.has("icm") else "S" if heard.has("seeker") else "M"]
    elif _whose(heard):
        codes = list(heard.value("WEAPONS"))
    else:
        codes = heard.weapons
    if len(codes) > 1 and not heard.found["WEAPONS"][0].word.startswith(("ammo", "ammunition", "missile")):
        raise Refusal("Name one weapon, as in: when out of torpedoes, or say: when out of ammo")
    return f"{_whose(heard)}ammo {codes[0]} {test}" if len(codes) == 1 else f"{_whose(heard)}ammo {test}"


def _next_turn(heard: Heard) -> str:
    return f"turn >= {heard.view.plotting_turn + 1}"


WHO = "FRIEND|ENEMY|all|it? foe?"
NEAR = "ENEMY|it? FRIEND? [foe at_will all becomes range hexes away from nearest able only]"
STORES = "WEAPONS|icm|seeker|mine"
TESTS: list[tuple[str, Callable[[Heard], str]]] = [
    (f"hull PERCENT|NUMBER SIGN? {WHO} [becomes points hull]", _hull),
    (f"lose|damage SIGN? PERCENT|NUMBER? {WHO} [lose damage hull points becomes]", _losses),
    ("odds PERCENT|NUMBER SIGN? [becomes odds only at_will]", _figure("odds", ">=")),
    ("at_will PERCENT SIGN", _figure("odds", ">=")),
    (f"PERCENT SIGN|becomes {WHO} [becomes only]", _share),
    ("PERCENT [only]", _share),
    (f"range|hexes NUMBER SIGN? {NEAR}", _range),
    (f"SIGN NUMBER {NEAR}", _bare_range),
    (f"alongside {NEAR}", _range),
    ("ENEMY|foe close NUMBER", _range),
    (f"range|able WEAPONS? SIGN? {NEAR.replace(' away', '')}", _range),
    ("adf NUMBER SIGN? [becomes]", _figure("adf", "<=")),
    ("mr NUMBER SIGN? [becomes]", _figure("mr", "<=")),
    ("speed NUMBER SIGN [becomes]", _figure("speed", "=")),
    ("round|from_round NUMBER SIGN? [from onward]", _figure("turn", ">=")),
    ("after_round NUMBER", _figure("turn", ">")),
    ("next_turn [onward]", _next_turn),
    (f"gone {STORES} FRIEND|ENEMY|it? [gone becomes run all]", _ammunition),
    (f"NUMBER|last {STORES} SIGN? FRIEND|ENEMY|it? [becomes only]", _ammunition),
    ("gone ENEMY|FRIEND|it|foe [gone]", lost),
    ("out_of_range ENEMY|it?", lambda heard: OUT_OF_RANGE),
    ("lose|damage|gone SYSTEM FRIEND|it? [lose damage becomes]", lambda heard: BROKEN),
    ("burning FRIEND|it? [becomes]", lambda heard: BROKEN),
    ("becomes PLANET|planet FRIEND|it?", lambda heard: ARRIVED),
    ("attacked FRIEND|it? [becomes]", lambda heard: ATTACKED),
    ("fire|launch|attack|against ENEMY|foe? WEAPONS|seeker? FRIEND? [becomes against]", lambda heard: ATTACKED),
]


def ends_a_target(test: str) -> bool:
    return test.endswith((OUT_OF_RANGE, "hull = 0"))


def conditional(heard: Heard, orders: dict[str, Order], tests: list[str], *, until: bool) -> list[str]:
    """Returns a clause's orders, given by their texts, with its conditions. `until` also stands for `unless`."""
    first, (*others, last) = next(iter(orders.values())), orders
    if (not others or isinstance(last, IfIdle)) and (closing := _closing_to(orders[last], tests, until=until)):
        return [*others, closing]
    if any(tests == [f"{tag} hull = 0"] for tag in first.ships_named()):
        # An order about a ship lasts until that ship is gone anyway, and then its second choice takes over.
        if until or len(first.ships_named()) > 1:
            return list(orders)
        raise Refusal("Name the ship whose loss to wait for, as in: if S1 is destroyed, fire at S2")
    if all(isinstance(order, Fire) and order.hold for order in orders.values()) and (until or _limits_a_shot(tests)):
        return _released(heard, list(orders), tests if until else [_negated(tests[0])])
    if until:
        raise Refusal(
            f"Only held fire can wait with “until” or “unless”. Give “{first.text}” alone, "
            "and then what takes over from it, as in: if hull < 20 then flee"
        )
    texts = [_governed(text, order, tests) for text, order in orders.items() if not isinstance(text, IfIdle)]
    if texts[0].startswith("if "):
        texts += [_governed(text, order, tests) for text, order in orders.items() if isinstance(text, IfIdle)]
    return texts


def held_back(order: Order) -> list[str]:
    """A ship fires and uses ICMs by default, so `only if` must stop it at other times."""
    if isinstance(order, Fire) and order.trigger and not order.hold:
        return [f"hold {order.weapon or 'fire'}"]
    return ["icm 0"] if isinstance(order, Icm) and order.trigger else []


def _released(heard: Heard, held: list[str], tests: list[str]) -> list[str]:
    """A limit holds fire by itself, but a trigger needs the fire to be held until it fires."""
    texts = [_governed(text, Fire(), tests) for text in fire(heard)]
    return [*held, *texts] if texts[0].startswith("if ") else texts


def _negated(test: str) -> str:
    subject, sign, figure = test.rsplit(" ", 2)
    return f"{subject} {OPPOSITES[sign]} {figure}"


def _closing_to(order: Order, tests: list[str], *, until: bool) -> str | None:
    """`Close until within 4` and `close, no closer than 4` both give the range to close to."""
    if not (isinstance(order, Intercept) and len(tests) == 1 and tests[0].startswith("range")):
        return None
    _, sign, figure = tests[0].rsplit(" ", 2)
    is_stop = sign in ("<", "<=", "=") if until else sign == ">="
    return f"intercept {order.target} at {figure}" if is_stop and order.text == f"intercept {order.target}" else None


def _limits_a_shot(tests: list[str]) -> bool:
    return len(tests) == 1 and tests[0].startswith(("range", "odds")) and " = " not in tests[0]


def _governed(text: str, order: Order, tests: list[str]) -> str:
    """Returns an order with its conditions, as a limit on fire or on evasion, or else as a trigger."""
    shoots = isinstance(order, Fire) and not order.hold
    if tests == [ATTACKED] and isinstance(order, Evade | Icm):
        return "evade if risk > 0" if text == "evade" else text
    if (tests == [BROKEN] and isinstance(order, Repair)) or (tests == [ARRIVED] and isinstance(order, Orbit)):
        # A repair waits for its damage anyway, and an orbit for its planet.
        return text
    if {BROKEN, ARRIVED, OUT_OF_RANGE} & set(tests):
        raise Refusal(f"“{text}” cannot wait for that. A condition may test {TESTED}.")
    if ATTACKED in tests:
        raise Refusal(f"Only evasion and ICMs can wait for an attack. A condition may test {TESTED}.")
    if IN_RANGE in tests and not shoots:
        raise Refusal(f"Say at what range to “{text}”, as in: if range <= 5")
    limits = [test for test in tests if shoots and test.startswith(("range", "odds"))]
    trigger = [test for test in tests if test not in limits and test != IN_RANGE]
    text += f" when {' and '.join(limits)}" if limits else ""
    return f"if {' and '.join(trigger)} then {text}" if trigger else text
