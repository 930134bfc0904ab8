"""Divides a sentence into clauses. Every division has a cost, and the one that best follows the pauses is cheapest."""

from collections import Counter
from itertools import takewhile

from engine.advice.plain.clauses import Clause, ClauseReader
from engine.advice.plain.terms import Term, meant_in
from engine.advice.plain.word_order import REFRAINING

LONGEST_CLAUSE, MOST_MEANT, MOST_ALIKE = 20, 9, 4  # terms
CLAUSE, CUT_WITHOUT_PAUSE, PAUSE_INSIDE, REMARK, LEFT_OUT = 1, 2, 3, 4, 50  # costs
# An order that ends with one of these is complete, so another may follow with no pause.
ENDINGS = {"FRIEND", "ENEMY", "NUMBER", "PERCENT", "DIRECTION", "POINT", "PLANET", "CHANGE", "left", "right"}
# Each of these opens an order of its own, even with no pause before it.
VERBS = {"evade", "repair", "flee", "orbit", "mask", "fire", "attack", "icm", "coast", "hold", "not", "close", "face"}
COURSES = ("DIRECTION", "prograde", "retrograde")


def divide(reader: ClauseReader, terms: list[Term]) -> list[Clause]:
    """Terms that fit nowhere come back as clauses that are left out."""
    best: dict[int, tuple[int, list[Clause]]] = {0: (0, [])}
    for start, term in enumerate(terms):
        cost, before = best[start]
        last = before[-1] if before else None
        if term.is_filler and (start + 1 == len(terms) or terms[start + 1].pause or not last):
            best[start + 1] = min(best.get(start + 1, (cost, before)), (cost, before), key=lambda each: each[0])
        for extra, clause in _openings(reader, terms[start:], last):
            end = start + len(clause.terms)
            if end not in best or cost + extra <= best[end][0]:
                best[end] = cost + extra, [*before, clause]
    return best[len(terms)][1]


def _openings(reader: ClauseReader, terms: list[Term], last: Clause | None) -> list[tuple[int, Clause]]:
    """Returns each clause that the terms could open with, after its cost."""
    found = [(LEFT_OUT, Clause("left out", terms[:1]))]
    for end in range(1, min(len(terms), LONGEST_CLAUSE) + 1):
        if _is_too_long(span := terms[:end]):
            break
        after = terms[end] if end < len(terms) else None
        clause = None if _swallows_a_pause(span, after) else reader.read(span, last, after)
        if clause and (cut := _cost_of_cut(last, clause)) is not None:
            pauses = 0 if clause.is_label else sum(bool(term.pause) for term in span[1:])
            found.append((CLAUSE + cut + pauses * PAUSE_INSIDE + (REMARK if clause.role == "remark" else 0), clause))
    return found


def _swallows_a_pause(span: list[Term], after: Term | None) -> bool:
    """In `coast, on turn 3 flee`, the `on` and its comma go with the words that follow."""
    fillers = takewhile(lambda term: term.is_filler, reversed(span))
    return bool(after and not after.pause) and any(term.pause for term in fillers)


def _is_too_long(span: list[Term]) -> bool:
    """No saying holds more, and matching slows quickly with each term."""
    meant = meant_in(span)
    if len(meant) <= MOST_ALIKE:
        return False
    counts = Counter(idea for term in meant for idea in term.ideas)
    return len(meant) > MOST_MEANT or max(counts.values(), default=0) > MOST_ALIKE


def _cost_of_cut(last: Clause | None, clause: Clause) -> int | None:
    """Returns the cost of starting a clause here, or None where that would part words that belong together."""
    if last is None:
        return 0
    if last.role == "order" == clause.role and clause.pause != "then" and _completes(last, clause):
        return None
    if clause.pause or last.role in ("address", "minutes", "otherwise", "left out"):
        return 0
    if clause.role in ("condition", "remark"):
        return 0
    if last.role == "condition":
        return None if clause.opening.lead == "of" else CUT_WITHOUT_PAUSE
    if _is_bound(last, clause):
        return None
    if _opens_with_a_verb(last, clause):
        return CUT_WITHOUT_PAUSE + 1
    return CUT_WITHOUT_PAUSE if _follows_an_ending(last, clause) else None


def _completes(last: Clause, clause: Clause) -> bool:
    """Even after a pause, words may give what the last order lacks."""
    opening = clause.opening.ideas.keys()
    if last.has("repair") and not last.has("SYSTEM", "WEAPONS"):
        # `Repairs: weapons first`
        return "SYSTEM" in opening
    if last.has("repair", "SCREEN") and clause.opening.word == "not":
        # `Repair the hull, not the engines` is no order to coast.
        return True
    if last.has("left", "right") and not last.has("NUMBER"):
        # `Hard to port, two turns`
        return clause.found.keys() == {"turn", "NUMBER"}
    if not last.has("burn", "floor it") or last.has(*REFRAINING):
        return False
    if clause.has(*COURSES, "about") and not last.has(*COURSES, "ENEMY"):
        # `Full thrust, heading south`
        return clause.opening.word.endswith("ing") or not opening & {"face", "turn"}
    # `Burn, 2 points`, and `burn 2 left`, which is not a burn and then a turn.
    lacks_amount = not last.has("NUMBER", "full") and bool(opening & {"NUMBER", "full"})
    return lacks_amount or (not clause.pause and bool(opening & {"left", "right"}))


def _is_bound(last: Clause, clause: Clause) -> bool:
    """No order begins inside `Venom's drive`, `with lasers`, `don't let Venom get away` or `save one torpedo`."""
    is_denied = last.has("not", "ignore", "save") and last.has("ENEMY", "NUMBER")
    return is_denied or "owner" in last.terms[-1].ideas or last.terms[-1].is_filler or bool(clause.opening.lead)


def _opens_with_a_verb(last: Clause, clause: Clause) -> bool:
    """`Full speed fire torpedoes` is two orders. After a denial, the verb could be denied too."""
    is_whole = len(last.found) > 1 and (not last.has(*REFRAINING) or last.found.keys() == {"hold", "fire"})
    has_verb = clause.role == "order" and clause.has(*(VERBS & clause.opening.ideas.keys()))
    return is_whole and has_verb and (len(clause.found) > 1 or clause.has("evade", "flee", "orbit", "mask", "coast"))


def _follows_an_ending(last: Clause, clause: Clause) -> bool:
    """`Speed 5 left` is two orders. A figure after an ending belongs to it, except in `2F L 4F` or `2 ICMs`."""
    opening = clause.opening.ideas
    if "not" in opening or "NUMBER" in opening:
        return "NUMBER" in opening and (clause.has("icm") or clause.found.keys() == {"NUMBER", "forward"})
    if clause.has("speed") and clause.has("NUMBER") and last.has("DIRECTION", "forward", "left", "right"):
        return True
    return not ENDINGS.isdisjoint(meant_in(last.terms)[-1].ideas) or (last.has("SCREEN") and last.has("up"))
