"""Tells talk from orders. Only a remark is ever passed over, and the reply quotes it."""

from engine.advice.plain.terms import Term, ideas_in, meant_in

# A remark may be about these.
TOPICS = {"state", "subject", "FRIEND", "ENEMY", "foe", "theirs", "we", "WEAPONS", "SYSTEM", "hull", "gone", "biggest"}
# A remark never holds one of these, since it could change an order.
WEIGHTY = {"NUMBER", "PERCENT", "DIRECTION", "MINUTES", "if", "until", "except", "only", "next turn", "correction"}


def is_remark(span: list[Term], after: Term | None, *, opens: bool) -> bool:
    """A remark runs to a pause, and has none inside. With `opens`, no order comes just before it."""
    if (after and not after.pause) or any(term.pause for term in span[1:]):
        return False
    if opens and after and all("undo" in term.ideas for term in meant_in(span)):
        # In `belay that, just coast`, the new order replaces the old one anyway.
        return True
    return not ideas_in(span) & WEIGHTY and ((not opens and _is_reason(span)) or _is_comment(span, opens=opens))


def _is_reason(span: list[Term]) -> bool:
    """`Flee, because those lasers hurt.` Another ship's name could begin its own order."""
    return "because" in span[0].ideas and "FRIEND" not in ideas_in(span[2:])


def _is_comment(span: list[Term], *, opens: bool) -> bool:
    """`That cruiser is trouble, fire at it.`"""
    is_topical = all(term.ideas.keys() & TOPICS for term in meant_in(span))
    return is_topical and "state" in ideas_in(span) and (opens or bool(span[0].pause))


def is_preamble(sentence: list[Term]) -> bool:
    """`Time to earn our pay.` A first sentence may hold unknown words, if it names no ship and no kind of order."""
    is_talk = "preamble" in ideas_in(sentence) and not ideas_in(sentence) & {*WEIGHTY, "FRIEND", "ENEMY"}
    harmless = {"state", "subject", "foe", "we", "move", "head", "set", "preamble"}
    return is_talk and all(not term.ideas or term.ideas.keys() & harmless for term in meant_in(sentence))
