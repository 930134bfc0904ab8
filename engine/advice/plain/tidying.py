"""Rewrites a sentence's terms into the plainest form, before it is divided. Each pass does one thing."""

from itertools import pairwise

from engine.advice.plain.terms import Term, ideas_in, meant_in

CORRECTABLE = ({"NUMBER"}, {"DIRECTION"}, {"ENEMY"}, {"left", "right"}, {"WEAPONS"}, {"SCREEN"}, {"FRIEND"})
WHO = {"FRIEND", "all", "we", "preamble"}


def tidied(sentences: list[list[Term]]) -> list[list[Term]]:
    joined: list[list[Term]] = []
    for sentence in sentences:
        if joined and "correction" in sentence[0].ideas and not sentence[0].is_filler:
            joined[-1] += sentence
        else:
            joined.append(sentence)
    for tidy in (_with_but, _with_exception_first, _replaced, _corrected, _in_context, _with_pauses, _with_lists):
        joined = [tidy(sentence) for sentence in joined]
    return joined


def _with_but(sentence: list[Term]) -> list[Term]:
    """`But` means `except` in `all but Sower`, and before a weapon or an enemy that has no order of its own."""
    for place, (before, term) in enumerate(pairwise(sentence), 1):
        rest = meant_in(sentence[place:])
        if term.pause != "but" or not rest or not rest[0].ideas.keys() & {"FRIEND", "ENEMY", "WEAPONS", "NUMBER"}:
            continue
        stands_alone = "FRIEND" not in rest[0].ideas and (len(rest) == 1 or bool(rest[1].pause))
        ends_a_list = len(rest) == 1 and "all" in ideas_in(sentence[:place])
        if stands_alone or ends_a_list or before.ideas.keys() & {"all", "everything", "at will"}:
            term.pause = ""
            but = Term(before.end, term.start, "but", {"except": True}, "but" if stands_alone else "")
            return [*sentence[:place], but, *sentence[place:]]
    return sentence


def _with_exception_first(sentence: list[Term]) -> list[Term]:
    """`Everyone flee except Sower` becomes `everyone except Sower flee`."""
    meant = meant_in(sentence)
    place = next((place for place, term in enumerate(meant) if "except" in term.ideas), 0)
    if place < 2 or "all" not in meant[0].ideas or any(term.pause for term in meant[2:place]):
        return sentence
    if not all("FRIEND" in term.ideas for term in meant[place + 1 :]):
        return sentence
    start, end = sentence.index(meant[0]) + 1, sentence.index(meant[place])
    return [*sentence[:start], *meant[place:], *sentence[start:end]]


def _replaced(sentence: list[Term]) -> list[Term]:
    """Leaves out the old value in `switch from Venom to Hellion` and in `left, not right`."""
    meant = meant_in(sentence)
    for place, (first, second, third) in enumerate(zip(meant, meant[1:], meant[2:], strict=False)):
        kinds = [kind for kind in CORRECTABLE if kind != {"FRIEND"} and third.ideas.keys() & kind and not third.pause]
        is_change = first.word == "from" and third.lead == "to" and any(second.ideas.keys() & kind for kind in kinds)
        if is_change and ideas_in(meant) & {"set", "faster", "slower", "turn"}:
            return sentence[: sentence.index(first)] + sentence[sentence.index(third) :]
        is_denied = second.word in ("not", "instead of", "rather than")
        ends = third is meant[-1] or bool(meant[place + 3].pause)
        if is_denied and ends and any(first.ideas.keys() & kind for kind in kinds if kind != {"WEAPONS"}):
            return sentence[: sentence.index(second)] + sentence[sentence.index(third) + 1 :]
    return sentence


def _corrected(sentence: list[Term]) -> list[Term]:
    """In `forward 3, no wait, 4` the later value takes the place of the earlier one."""
    for place, term in enumerate(sentence):
        later = [each for each in meant_in(sentence[place:]) if "correction" not in each.ideas]
        if "correction" not in term.ideas or not later:
            continue
        for kind in CORRECTABLE:
            earlier = [each for each in sentence[:place] if each.ideas.keys() & kind]
            is_last = bool(earlier) and earlier[-1] is sentence[place - 1]
            stands_alone = len(later) == 1 or bool(later[1].pause)
            if later[0].ideas.keys() & kind and (is_last or (len(earlier) == 1 and stands_alone)):
                # The mark keeps the text as typed from being read as the notation or a label.
                earlier[-1].ideas, earlier[-1].word = later[0].ideas | {"corrected": True}, later[0].word
                return sentence[:place] + sentence[sentence.index(later[0]) + 1 :]
    return sentence


def _in_context(sentence: list[Term]) -> list[Term]:
    """Settles the words whose neighbours decide what they mean."""
    for before, term, after in zip([None, *sentence], sentence, [*sentence[1:], None], strict=False):
        following = after.ideas.keys() if after else set()
        if before and {"ENEMY", "owner"} <= before.ideas.keys() and "SYSTEM" in term.ideas and "range" not in following:
            # `Venom's lasers` are aimed at, not fired.
            term.ideas = {idea: term.ideas[idea] for idea in ("SYSTEM", "hull") if idea in term.ideas}
        elif term.word in ("about", "around") and after and not after.pause and following & {"NUMBER", "PERCENT"}:
            # `About 8 hexes` is no turn.
            term.ideas = {"filler": True}
        elif term.word == "right" and not before and after and after.pause and ideas_in(sentence) & WHO:
            # Nor is `Right, everyone fire`.
            term.ideas = {"filler": True}
        elif term.word == "should" and not before and following & {"ENEMY", "FRIEND"}:
            # `Should Venom come within 5` is a condition.
            term.ideas = {"if": True}
    return sentence


def _with_pauses(sentence: list[Term]) -> list[Term]:
    """`No rockets or torpedoes` denies both, and `hull before drive` is `hull, then drive`."""
    meant, links = meant_in(sentence), []
    for first, link, second in zip(meant, meant[1:], meant[2:], strict=False):
        shared = first.ideas.keys() & second.ideas.keys()
        earlier = ideas_in(meant[: meant.index(first)])
        if link.word == "or" and "WEAPONS" in shared and earlier & {"not", "hold", "save"}:
            second.pause = "and"
        elif link.word == "before" and ("ENEMY" in shared or ("SYSTEM" in shared and "repair" in earlier)):
            second.pause = "then"
        else:
            continue
        links.append(link)
    return [term for term in sentence if term not in links]


def _with_lists(sentence: list[Term]) -> list[Term]:
    """Joins `lasers and rockets`, unless each has a target of its own."""
    terms: list[Term] = []
    for place, term in enumerate(sentence):
        kept = meant_in(terms)
        between = [*terms[terms.index(kept[-1]) + 1 :], term] if kept else []
        pause = next((each.pause for each in between if each.pause), "")
        if not (kept and "WEAPONS" in term.ideas and "WEAPONS" in kept[-1].ideas and pause):
            terms.append(term)
            continue
        later = [each for each in sentence[place + 1 :] if each.pause or not each.is_filler]
        list_goes_on = bool(later and later[0].pause and "WEAPONS" in later[0].ideas)
        aimed_before = "ENEMY" in ideas_in(kept[-3:])
        aimed_after = bool(later and "ENEMY" in later[0].ideas and not later[0].pause)
        if (pause == "and" or list_goes_on or not later) and not (aimed_before and aimed_after):
            del terms[terms.index(kept[-1]) + 1 :]
            terms[-1].ideas = {"WEAPONS": (*terms[-1].ideas["WEAPONS"], *term.ideas["WEAPONS"])}
            terms[-1].end = term.end
        else:
            terms.append(term)
    return terms
