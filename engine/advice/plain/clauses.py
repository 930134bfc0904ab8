"""Divides a sentence into who is addressed, orders and conditions, by the reading that best follows its pauses."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from engine.advice.plain.conditions import TESTS, next_turn
from engine.advice.plain.patterns import Found, Phrasebook, match
from engine.advice.plain.phrasing import MENUS, picked
from engine.advice.plain.sayings import SAYINGS
from engine.advice.plain.terms import Term
from engine.advice.sheets import OrderChecker
from engine.common.refusal import Refusal
from engine.common.user_input import fold
from engine.model.ships import Craft
from engine.orders.grammar import keywords

ORDERS, CONDITIONS = Phrasebook(SAYINGS), Phrasebook(TESTS)
LONGEST_NOTATION = 8  # terms
LONGEST_CLAUSE = 20  # terms
MOST_MEANT, MOST_ALIKE = 9, 4  # of those terms
# These are the costs of a reading, and the cheapest is taken.
CUT_WITHOUT_PAUSE, PAUSE_INSIDE, LEFT_OUT = 2, 3, 50
ADDRESSES = {"FRIEND", "all", "others"}
# An order that ends with one of these is complete, so another may follow with no pause.
ENDINGS = {"FRIEND", "ENEMY", "NUMBER", "PERCENT", "DIRECTION", "POINT", "PLANET", "CHANGE", "left", "right"}
TRANSITIVE = {
    "fire",
    "attack",
    "target",
    "WEAPONS",
    "close",
    "follow",
    "match",
    "escort",
    "protect",
    "cover",
    "cripple",
}
# A bare range or hull after one of these is its condition, as in `fire at range 4`.
CONDITIONAL = {"fire", "attack", "target", "WEAPONS", "everything", "flee", "run", "mask", "wake", "seeker", "odds"}
# A remark may be about these, and never holds a weighty word.
TOPICS = {"state", "FRIEND", "ENEMY", "foe", "we", "WEAPONS", "SYSTEM", "hull", "gone", "damage"}
WEIGHTY = {"NUMBER", "PERCENT", "DIRECTION", "MINUTES", "if", "until", "except", "only", "next turn", "correction"}


@dataclass
class Clause:
    role: Literal["address", "order", "condition", "minutes", "ditto", "repeat", "remark", "left out"]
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


class Divider:
    def __init__(self, checker: OrderChecker, text: str, fleet: Sequence[Craft]) -> None:
        self.checker, self.text, self.fleet = checker, text, fleet

    @cached_property
    def labels(self) -> dict[str, Callable[..., list[str]]]:
        """What each label of the panel's menus means."""
        view = self.checker.view
        labels: dict[str, Callable[..., list[str]]] = {}
        for name, menu in MENUS.items():
            for pick in menu(view, self.fleet) if self.fleet else ():
                labels.setdefault(fold(pick.label), picked(name, pick.key))
        return labels

    def source(self, terms: Sequence[Term]) -> str:
        return self.text[terms[0].start : terms[-1].end]

    def divide(self, terms: list[Term]) -> list[Clause]:
        """Terms that fit nowhere come back as clauses that are left out."""
        best: dict[int, tuple[int, list[Clause]]] = {0: (0, [])}
        for start in range(len(terms)):
            cost, before = best[start]
            last = before[-1] if before else None
            options = [(LEFT_OUT, Clause("left out", terms[start : start + 1]))]
            if terms[start].is_filler and (start + 1 == len(terms) or terms[start + 1].pause or not last):
                best[start + 1] = min(best.get(start + 1, (cost, before)), (cost, before), key=lambda each: each[0])
            for end in range(start + 1, min(len(terms), start + LONGEST_CLAUSE) + 1):
                span = terms[start:end]
                if _is_too_long(span):
                    break
                clause = self._clause(span, last, terms[end] if end < len(terms) else None)
                if clause and (cut := _cut(last, clause)) is not None:
                    inside = 0 if clause.is_label else sum(bool(term.pause) for term in span[1:])
                    options.append((1 + cut + inside * PAUSE_INSIDE, clause))
            for extra, clause in options:
                end = start + len(clause.terms)
                if end not in best or cost + extra <= best[end][0]:
                    best[end] = cost + extra, [*before, clause]
        return best[len(terms)][1]

    def _clause(self, span: list[Term], last: Clause | None, after: Term | None) -> Clause | None:
        meant = [term for term in span if not term.is_filler]
        if not meant:
            return None
        if _is_address(meant, last):
            return Clause("address", span, {"ships": meant})
        if label := self._label(span, meant):
            return label
        if len(meant) == 1 and "MINUTES" in meant[0].ideas:
            return Clause("minutes", span, minutes=meant[0].ideas["MINUTES"])
        if condition := _opening_condition(span, meant, last):
            return condition
        if found := match("ditto FRIEND|others? [FRIEND]", span):
            return Clause("ditto", span, {"ships": [*found.get("FRIEND", ()), *found.get("others", ())]})
        if span[0].pause and (found := match("repeat NUMBER times?", span)):
            return Clause("repeat", span, found)
        role = last.role if last else None
        if order := self._order(span, meant, addressed=role == "address"):
            return order
        if role == "condition" and span[0].pause == "and":
            return _condition(span, span, "and")
        if "round" in meant[0].ideas or (role == "order" and "SIGN" in meant[0].ideas):
            return _condition(span, span, "at")
        return Clause("remark", span) if _is_remark(span, last, after) else None

    def _label(self, span: list[Term], meant: list[Term]) -> Clause | None:
        label = self.labels.get(fold(self.source(meant))) or self.labels.get(fold(self.source(span)))
        if label is None or any(term.pause == "and" for term in span[1:]):
            return None
        return Clause("order", span, {"ENEMY": meant} if "ENEMY" in meant[0].ideas else {}, label, is_label=True)

    def _order(self, span: list[Term], meant: list[Term], *, addressed: bool) -> Clause | None:
        timed = [term for term in meant if "MINUTES" in term.ideas][:1]
        minutes = timed[0].ideas["MINUTES"] if timed else ""
        terms = [term for term in span if term not in timed]
        if any(map(_starts_afresh, span[1:], [span[place:] for place in range(1, len(span))])):
            return None
        if any(not term.ideas for term in span):
            return self._notation(span, meant)
        for ships in (None, *_actors(terms)):
            rest = [term for term in terms if term is not ships and not (ships and _leads_to(term, ships, terms))]
            for found, meaning in ORDERS.matches(rest):
                if _reads_so(found, span, ships, addressed=addressed):
                    return Clause("order", span, found, meaning, ships, minutes)
        return self._notation(span, meant)

    def _notation(self, span: list[Term], meant: list[Term]) -> Clause | None:
        """Any one order of the notation may stand among plain words."""
        if any(term.pause for term in span[1:]) or any(term.ideas.keys() & {"if", "not"} for term in meant):
            return None
        if len(meant) > LONGEST_NOTATION or meant[0].word.partition(" ")[0] not in keywords():
            return None
        try:
            orders = self.checker.read(self.source(meant))
        except Refusal:
            return None
        texts = [order.text for order in orders or () if not (order.minutes or order.trigger)]
        return Clause("order", span, {}, lambda heard: texts) if len(texts) == 1 == len(orders or ()) else None


def _is_too_long(span: list[Term]) -> bool:
    """No saying holds more, and matching slows quickly with each term."""
    ideas = Counter(idea for term in span if not term.is_filler for idea in term.ideas)
    return sum(not term.is_filler for term in span) > MOST_MEANT or max(ideas.values(), default=0) > MOST_ALIKE


def _is_address(meant: list[Term], last: Clause | None) -> bool:
    if meant[0].lead in ("at", "on", "with", "from", "toward", "towards", "of"):
        return False
    if len(meant) == 2 and "except" in meant[0].ideas:
        return bool(last and last.role == "address" and "FRIEND" in meant[1].ideas)
    return len(meant) == 1 and not ADDRESSES.isdisjoint(meant[0].ideas)


def _ideas(terms: Sequence[Term]) -> set[str]:
    return {idea for term in terms for idea in term.ideas}


def _starts_afresh(term: Term, rest: list[Term]) -> bool:
    """After `then`, or `and` with a figure, comes a new step, unless it only lists another target or system."""
    meant = [each for each in rest if not each.is_filler]
    if term.pause == "then":
        return not all(each.ideas.keys() & {"ENEMY", "SYSTEM", "last"} for each in meant)
    return term.pause == "and" and "NUMBER" in _ideas(meant)


def _actors(terms: list[Term]) -> list[Term]:
    """Returns the ships inside an order that could be the ones to obey it, as in `bring Pelor about`."""
    first = next(term for term in terms if not term.is_filler)
    inside = [term for term in terms if not ADDRESSES.isdisjoint(term.ideas) and not term.pause]
    if len(inside) > 2:
        return []
    return [term for term in inside if term is not first and term.lead in ("", "for", "with", "from", "of", "by")]


def _leads_to(term: Term, actor: Term, terms: list[Term]) -> bool:
    """In `two points of thrust from Dagger`, the `from` belongs with the ship."""
    return term.word == "from" == actor.lead and all(
        each.is_filler for each in terms[terms.index(term) + 1 : terms.index(actor)]
    )


def _reads_so(found: Found, span: list[Term], actor: Term | None, *, addressed: bool) -> bool:
    """The order of words counts for this much: it tells the ship that acts from the ship that is acted on."""
    first = next(term for term in span if not term.is_filler)
    if any(first is term for idea in ("FRIEND", "all") for term in found.get(idea, ())) and not first.lead:
        return False
    if any(first is term for term in found.get("ENEMY", ())) and not first.lead:
        is_object = addressed or any(term.word in ("is", "gets") for term in span)
        if not (is_object or found.keys() & {"first", "last"}):
            return False
    if any("SYSTEM" in term.ideas and term.lead in ("on", "into", "to") for term in found.get("burn", ())):
        return False
    if found.keys() <= {"move", "head", "FRIEND"} and any(not term.lead for term in found.get("FRIEND", ())):
        return False
    if found.keys() == {"ENEMY"} and found["ENEMY"][0].lead not in ("on", "at", "onto"):
        return False
    if actor is None or "owner" in actor.ideas or actor.lead == "for":
        return True
    if actor.lead == "from" and found.keys() & {"flee", "run", "away", "range", "keep", "stand off"}:
        return False
    # Where an order lacks its object, the ship may be that object, as in `shoot Dagger`.
    return "ENEMY" in found or "FRIEND" in found or found.keys().isdisjoint(TRANSITIVE)


def _is_remark(span: list[Term], last: Clause | None, after: Term | None) -> bool:
    """A reason, or a comment that stands between pauses, gives no order. The echo says that it was passed over."""
    ideas = _ideas(span)
    if ideas & WEIGHTY or (after and not after.pause) or any(term.pause for term in span[1:]):
        return False
    if "because" in span[0].ideas:
        return last is not None
    is_chat = all(term.is_filler or term.ideas.keys() & TOPICS for term in span)
    return is_chat and "state" in ideas and (last is None or last.role == "address" or bool(span[0].pause))


def _opening_condition(span: list[Term], meant: list[Term], last: Clause | None) -> Clause | None:
    """Reads a condition that is marked as one, by its first word or by what it follows."""
    if len(meant) == 1 and "next turn" in meant[0].ideas:
        return Clause("condition", span, meaning=next_turn, marker="if")
    opening = next((term for term in meant if "only" not in term.ideas), meant[0])
    if marker := next((idea for idea in ("if", "until") if idea in opening.ideas), None):
        return _condition(span, span[span.index(opening) + 1 :], marker)
    if last and last.role == "address" and ("relative" in span[0].ideas or {"SIGN", "hull"} <= _ideas(meant)):
        return _condition(span, span, "if")
    is_figure = meant[0].lead == "at" or "SIGN" in meant[0].ideas
    if last and last.found.keys() & CONDITIONAL and is_figure and not span[0].pause:
        return _condition(span, span, "at")
    return None


def _condition(span: list[Term], terms: list[Term], marker: str) -> Clause | None:
    if any(term.pause for term in terms[1:]):
        return None
    for found, meaning in CONDITIONS.matches(terms):
        return Clause("condition", span, found, meaning, marker=marker)
    return None


def _cut(last: Clause | None, clause: Clause) -> int | None:
    """Returns the cost of starting a clause here, or None where it would part words that belong together."""
    if not last or clause.pause or last.role in ("address", "minutes", "left out"):
        return 0
    if clause.role in ("condition", "remark"):
        return 0
    ended = [term for term in last.terms if not term.is_filler]
    opening = next(term for term in clause.terms if not term.is_filler)
    if last.role == "condition":
        return None if opening.lead == "of" else CUT_WITHOUT_PAUSE
    if "WEAPONS" in ended[-1].ideas and "not" in opening.ideas:
        return CUT_WITHOUT_PAUSE
    if {"speed", "NUMBER"} <= clause.found.keys() and last.found.keys() & {"DIRECTION", "forward", "left", "right"}:
        return CUT_WITHOUT_PAUSE
    if "owner" in ended[-1].ideas or opening.lead or last.terms[-1].is_filler or "not" in opening.ideas:
        return None
    if "NUMBER" in opening.ideas:
        return CUT_WITHOUT_PAUSE if "icm" in clause.found else None
    is_complete = not ENDINGS.isdisjoint(ended[-1].ideas) or {"SCREEN", "up"} <= last.found.keys()
    return CUT_WITHOUT_PAUSE if is_complete else None
