"""Says what one run of terms is: the ships addressed, an order, a condition or a remark."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from engine.advice.plain.conditions import TESTS
from engine.advice.plain.patterns import Found, Phrasebook, match
from engine.advice.plain.phrasing import MENUS, picked
from engine.advice.plain.remarks import is_remark
from engine.advice.plain.sayings import SAYINGS
from engine.advice.plain.terms import Term, ideas_in, meant_in
from engine.advice.plain.word_order import ADDRESSES, actors, fits, runs_on, starts_afresh
from engine.advice.sheets import OrderChecker
from engine.common.refusal import Refusal
from engine.common.user_input import fold
from engine.model.ships import Ship
from engine.model.view import View
from engine.orders.grammar import keywords
from engine.orders.merging import fleet_of

ORDERS, CONDITIONS = Phrasebook(SAYINGS), Phrasebook(TESTS)
LONGEST_NOTATION = 8  # terms
# A bare range or hull after one of these is its condition, as in `fire at range 4`.
CONDITIONAL = {"fire", "attack", "target", "WEAPONS", "everything", "flee", "run", "mask", "wake", "seeker", "odds"}


@dataclass
class Clause:
    role: Literal["address", "order", "condition", "minutes", "ditto", "repeat", "otherwise", "remark", "left out"]
    terms: Sequence[Term]
    found: Found = field(default_factory=dict)
    meaning: Any = None  # A saying's or a test's.
    ships: Term | None = None  # The ship addressed from inside an order.
    minutes: str = ""
    is_label: bool = False
    marker: str = ""  # A condition opens with "if", "until", "at" or "and".

    @property
    def pause(self) -> str:
        return self.terms[0].pause

    @property
    def opening(self) -> Term:
        return meant_in(self.terms)[0]

    def has(self, *ideas: str) -> bool:
        return any(idea in self.found for idea in ideas)


class ClauseReader:
    def __init__(self, view: View, text: str, ships: Collection[str] | None) -> None:
        self.checker, self.text, self.fleet = OrderChecker(view), text, fleet_of(view, ships)

    @cached_property
    def labels(self) -> dict[str, Callable[..., list[str]]]:
        """What each label of the panel's menus means."""
        labels: dict[str, Callable[..., list[str]]] = {}
        ships = [craft for craft in self.fleet.values() if isinstance(craft, Ship)]
        for name, menu in MENUS.items():
            for pick in menu(self.checker.view, ships) if ships else ():
                labels.setdefault(fold(pick.label), picked(name, pick.key))
        return labels

    def source(self, terms: Sequence[Term]) -> str:
        return self.text[min(term.start for term in terms) : max(term.end for term in terms)]

    def read(self, span: list[Term], last: Clause | None, after: Term | None) -> Clause | None:
        """Returns the first kind of clause that the whole span can be. `last` and `after` are its neighbours."""
        if not meant_in(span):
            return None
        return (
            _address(span, last, after)
            or self._label(span)
            or _link(span)
            or _marked_condition(span, last)
            or _saying(span)
            or self._notation(span)
            or _bare_condition(span, last)
            or (Clause("remark", span) if is_remark(span, after, opens=not last or last.role == "address") else None)
        )

    def _label(self, span: list[Term]) -> Clause | None:
        """Reads a label of the panel, as in `Beams only`."""
        meant = meant_in(span)
        label = self.labels.get(fold(self.source(meant))) or self.labels.get(fold(self.source(span)))
        if label is None or "corrected" in ideas_in(span) or any(term.pause == "and" for term in span[1:]):
            return None
        return Clause("order", span, {"ENEMY": meant} if "ENEMY" in meant[0].ideas else {}, label, is_label=True)

    def _notation(self, span: list[Term]) -> Clause | None:
        """Reads one order of the notation among plain words, as in `Pelor stress <= 30`."""
        meant = meant_in(span)
        if len(meant) > LONGEST_NOTATION or meant[0].word.partition(" ")[0] not in keywords():
            return None
        if any(term.pause for term in span[1:]) or ideas_in(meant) & {"if", "not", "corrected"}:
            return None
        try:
            orders = self.checker.read(self.source(meant)) or []
        except Refusal:
            return None
        if len(orders) != 1 or orders[0].minutes or orders[0].trigger:
            return None
        return Clause("order", span, {}, lambda heard: [orders[0].text])


def _address(span: list[Term], last: Clause | None, after: Term | None) -> Clause | None:
    """Reads one name of a list, as in `everyone` or `except Sower`."""
    meant = meant_in(span)
    if meant[0].lead in ("at", "on", "with", "from", "toward", "towards", "of"):
        return None
    if last and meant[0].word == "all" and after and "icm" in after.ideas:
        # In `Pelor use all ICMs`, it is a count.
        return None
    if last and last.role == "address" and {term.word for term in (last.terms[-1], *span)} & {"let", "tell", "ask"}:
        # `Pelor, tell Dagger to flee` is no list.
        return None
    is_one = len(meant) == 1 and not ADDRESSES.isdisjoint(meant[0].ideas)
    is_excepted = len(meant) == 2 and "except" in meant[0].ideas and "FRIEND" in meant[1].ideas
    if is_one or (is_excepted and last and last.role == "address"):
        return Clause("address", span, {"ships": meant})
    return None


def _link(span: list[Term]) -> Clause | None:
    """Reads the words that refer to other orders: `m3`, `otherwise`, `same for Dagger` and `do that 3 times`."""
    first, *others = meant_in(span)
    if not others and "MINUTES" in first.ideas:
        return Clause("minutes", span, minutes=first.ideas["MINUTES"])
    if not others and "otherwise" in first.ideas:
        return Clause("otherwise", span)
    role = "like" if any(term.word == "as" for term in span) else "ships"
    if (role == "ships" or "ditto" in first.ideas) and (found := match("ditto FRIEND|others? [FRIEND]", span)):
        return Clause("ditto", span, {role: [*found.get("FRIEND", ()), *found.get("others", ())]})
    if span[0].pause and (found := match("repeat NUMBER times?", span)):
        return Clause("repeat", span, found)
    return None


def _saying(span: list[Term]) -> Clause | None:
    """Reads an order by the first saying that has a place for every term."""
    if starts_afresh(span):
        return None
    timed = [term for term in span if "MINUTES" in term.ideas][:1]
    minutes = timed[0].ideas["MINUTES"] if timed else ""
    terms = [term for term in span if term not in timed]
    for actor, rest in actors(terms):
        for found, meaning in ORDERS.matches(rest):
            if fits(found, span, actor):
                return Clause("order", span, found, meaning, actor, minutes)
    return None


def _marked_condition(span: list[Term], last: Clause | None) -> Clause | None:
    """Reads `if hull < 10`, `on turn 3`, the test in `any ship below 10 hull`, and the figure in `fire within 4`."""
    meant = meant_in(span)
    opening = next((term for term in meant if "only" not in term.ideas), meant[0])
    if marker := next((idea for idea in ("if", "until") if idea in opening.ideas), None):
        return _condition(span, span[span.index(opening) + 1 :], marker)
    is_timed = "round" in opening.ideas and opening.lead in ("on", "at", "in") and len(meant) == 2
    if is_timed or opening.ideas.keys() & {"next turn", "from round", "after round"}:
        return _condition(span, span, "at")
    if last and last.role == "address" and {"SIGN", "hull"} <= ideas_in(meant):
        return _condition(span, span, "if")
    is_figure = opening.lead == "at" or "SIGN" in ideas_in(meant[:2])
    takes_one = last and (last.has(*CONDITIONAL) or (last.is_label and "fire" in ideas_in(last.terms)))
    if takes_one and is_figure and (not span[0].pause or "only" in meant[0].ideas):
        return _condition(span, span, "at")
    return None


def _bare_condition(span: list[Term], last: Clause | None) -> Clause | None:
    """Reads the second test in `if hull < 10 and range < 5`, and the test in `evade below 10 hull`."""
    if last and last.role == "condition" and span[0].pause == "and":
        return _condition(span, span, "and")
    opening = meant_in(span)[0]
    if "round" in opening.ideas or (last and last.role == "order" and "SIGN" in opening.ideas):
        return _condition(span, span, "at")
    return None


def _condition(span: list[Term], terms: list[Term], marker: str) -> Clause | None:
    if any(term.pause for term in terms[1:]) or runs_on(terms):
        return None
    for found, meaning in CONDITIONS.matches(terms):
        # With no `if`, the figure in `fire more than 2 torpedoes` counts shots, and not what is left.
        if marker != "at" or "range" in found or not found.keys() & {"WEAPONS", "icm", "seeker", "mine"}:
            return Clause("condition", span, found, meaning, marker=marker)
    return None
