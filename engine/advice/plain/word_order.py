"""A saying matches its terms in any order. These rules turn down the matches that the order of words rules out."""

from collections.abc import Iterator

from engine.advice.plain.patterns import Found
from engine.advice.plain.terms import Term, ideas_in, meant_in

ADDRESSES = {"FRIEND", "all", "others"}
REFRAINING = {"not", "hold", "save", "ceasefire", "clear", "quash", "ignore"}
SHOOTING = {"fire", "attack", "target", "WEAPONS", "everything"}
TRANSITIVE = (SHOOTING - {"everything"}) | {"close", "follow", "match", "escort", "protect", "cover", "cripple"}
TOWARD = ("to", "toward", "towards", "for")
# In a saying with only the first ideas, the second needs one of these prepositions.
NEEDED_LEADS: list[tuple[set[str], str, tuple[str, ...]]] = [
    ({"ENEMY"}, "ENEMY", ("on", "at", "onto")),  # `on Venom`
    ({"move", "it"}, "it", ("to",)),  # `go to her`, and not `move her`
    ({"move", "head", "FRIEND"}, "FRIEND", (*TOWARD, "with", "by", "on")),  # `go to Dagger`, and not `move Dagger`
    ({"flee", "back", "PLANET"}, "PLANET", TOWARD),  # `retreat to Hentz`, and not `leave Hentz`
    ({"flee", "back", "planet"}, "planet", TOWARD),
]


def fits(found: Found, span: list[Term], actor: Term | None) -> bool:
    """`actor` is the ship inside the span that is to obey it."""
    first = meant_in(span)[0]
    return not (
        _takes_subject_for_object(found, first)
        or _takes_holding_for_firing(found)
        or _takes_time_for_a_turn(found)
        or _takes_weapons_for_thrust(found)
        or _lacks_a_preposition(found)
        or _offers_a_choice(found)
        or (actor and _takes_object_for_actor(found, actor))
    )


def _takes_subject_for_object(found: Found, first: Term) -> bool:
    """`Venom is attacking` orders no attack on Venom, though `Venom is your target` and `Venom first` do."""
    if first.lead or (first.word == "all" and "icm" in found):
        return False
    if any(first in found.get(idea, ()) for idea in ("ENEMY", "foe")):
        return "FRIEND" in first.ideas or not found.keys() & {"target", "first", "last"}
    return any(first in found.get(idea, ()) for idea in ("FRIEND", "all"))


def _takes_holding_for_firing(found: Found) -> bool:
    """`Hold` means `keep` in `hold course`, but never in `hold fire on Venom`."""
    return bool(found.keys() & SHOOTING) and "range" not in found and "hold" in ideas_in(found.get("keep", ()))


def _takes_time_for_a_turn(found: Found) -> bool:
    """`Left on turn 2` is not two hexsides."""
    turns = found.get("turn", ()) if "NUMBER" in found else ()
    return any("round" in term.ideas and term.lead in ("on", "at", "in") for term in turns)


def _takes_weapons_for_thrust(found: Found) -> bool:
    """`Burn everything` is full thrust, but `weapons up` is not."""
    is_thrust = bool(found.keys() & {"faster", "burn", "DIRECTION"})
    return is_thrust and any("weapon" in term.word or "gun" in term.word for term in found.get("everything", ()))


def _lacks_a_preposition(found: Found) -> bool:
    return any(
        idea in found and found.keys() <= ideas and found[idea][0].lead not in leads
        for ideas, idea, leads in NEEDED_LEADS
    )


def _offers_a_choice(found: Found) -> bool:
    """`Fire at S1 or S2` gives a second target, but `fire or flee` gives no order."""
    return "or" in found and "ENEMY" not in found


def _takes_object_for_actor(found: Found, actor: Term) -> bool:
    """Dagger obeys in `bring Dagger about` and `screens up on Dagger`, but not in `shoot Dagger`."""
    if actor.lead in ("on", "to", "onto"):
        is_aboard = found.keys() & {"SCREEN", "screen", "mask", "repair", "douse", "reactor", "clear"}
        return not is_aboard or bool(found.keys() & {"cover", "protect", "FRIEND"})
    if actor.lead == "from":
        if found.keys() & {"flee", "run", "away", "range", "keep", "stand off"}:
            return True
        if found.keys() & REFRAINING:
            return False
    if "owner" in actor.ideas or actor.lead == "for":
        return False
    return bool(found.keys() & TRANSITIVE) and not found.keys() & {"ENEMY", "FRIEND"}


def actors(terms: list[Term]) -> Iterator[tuple[Term | None, list[Term]]]:
    """Yields no ship and then each that could be the one to obey, as in `bring Pelor about`, with the other terms."""
    yield None, terms
    inside = [term for term in meant_in(terms)[1:] if not ADDRESSES.isdisjoint(term.ideas) and not term.pause]
    for actor in inside if len(inside) <= 2 else ():
        if actor.lead in ("", "for", "with", "from", "of", "by", "on", "to"):
            # In `no torpedoes from Dagger`, the `from` belongs with the ship.
            before = meant_in(terms[: terms.index(actor)])[-1]
            yield actor, [term for term in terms if term is not actor and not (term is before and term.word == "from")]


def starts_afresh(span: list[Term]) -> bool:
    """A new order begins inside `go 2 then left` and `left and 2 more`, but not `fire at S1 then S2`."""
    for place, term in enumerate(span[1:], 1):
        rest = meant_in(span[place:])
        if term.pause == "then" and not all(each.ideas.keys() & {"ENEMY", "SYSTEM", "last"} for each in rest):
            return True
        if term.pause == "and" and "NUMBER" in ideas_in(rest) and "between" not in ideas_in(span):
            return True
    return False


def runs_on(condition: list[Term]) -> bool:
    """In `if it drops below 10 go to Venom`, the words after the figure begin the order."""
    ends = [place for place, term in enumerate(condition) if term.ideas.keys() & {"NUMBER", "PERCENT", "dead"}]
    after = meant_in(condition[ends[-1] + 1 :]) if ends else []
    has_verb = any("becomes" in term.ideas and term.word not in ("left", "remaining", "hit") for term in after)
    return has_verb or any(
        term.ideas.keys() & {"ENEMY", "FRIEND"} and term.lead not in ("of", "from", "to", "on") for term in after
    )
