"""Splits plain words into sentences of terms, each with the ideas that it could stand for."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from engine.advice.plain.words import PREPOSITIONS, Ideas, lexicon
from engine.common.refusal import CLOSE_ENOUGH, LONGEST_QUOTE, Refusal, quote
from engine.common.user_input import fold
from engine.model.battle import Sighting
from engine.model.ships import Ship
from engine.model.view import View
from engine.orders.grammar import keywords
from engine.orders.names import ShipNames, name_words

LONGEST_PHRASE = 8  # words
SHORTEST_SLIP = 5  # A shorter word is too often one letter from another.
CORRECTABLE = ({"NUMBER"}, {"DIRECTION"}, {"ENEMY"}, {"left", "right"}, {"WEAPONS"}, {"SCREEN"})

_PIECES = re.compile(
    r"""(?P<MINUTES>\bm(?:in(?:ute)?s?)?[ ]?(?P<first>\d{1,2})(?:[ ]*(?:-|to|through)[ ]*m?(?P<last>\d{1,2}))?\b)
      | (?P<span>\b(?P<letters>[a-z]+)(?P<low>\d{1,3})[ ]?(?:-|through|thru)[ ]?(?P=letters)?(?P<high>\d{1,3})\b)
      | (?P<POINT>-?\d[\d.]{0,8},(?:-?\d{1,6}(?:\.\d+)?|[ ]-?\d{1,6}(?=[ ]*(?:$|[).,;\n]|and\b|then\b))))
      | (?P<PERCENT>\d{1,3})[ ]?(?:%|percent\b|pct\b)
      | (?P<CHANGE>(?<!\w)[+-]\d{1,6})
      | (?P<ORDINAL>\d{1,2})(?:st|nd|rd|th)\b
      | (?P<NUMBER>\d{1,6}(?:\.\d{1,6})?(?!\d))
      | (?P<word>[^\W\d_](?:[\w']*\w)?)
      | (?P<end>[;\n\r.!?]+)
      | (?P<sign>[<>=]+(?<!->))
      | (?P<pause>[,:&+/]|(?<=\s)-+(?=\s)|--+)
      | (?P<arrow>->|@|→)
      | (?P<degrees>°)
      | [\s`"'()*•-]
      | (?P<other>.)""",
    re.IGNORECASE | re.VERBOSE,
)
_RUN_TOGETHER = re.compile(r"([a-z]+)(\d{1,3})")


@dataclass(slots=True, eq=False)
class Term:
    start: int
    end: int
    word: str
    ideas: Ideas
    pause: str = ""  # The comma, `and` or `then` before it.
    lead: str = ""  # The preposition before it.

    @property
    def is_filler(self) -> bool:
        return "filler" in self.ideas or "it" in self.ideas


class TermReader:
    def __init__(self, view: View, text: str, *, guessing: bool = False) -> None:
        self.view, self.text, self.names = view, text, ShipNames(view)
        self.guessing = guessing
        self.slips: dict[str, str] = {}
        self.words = lexicon(view.tables)
        self.named = self._named()

    def _named(self) -> dict[str, Ideas]:
        """Returns the words for what is in this battle: tags, names, classes, sides and planets."""
        view = self.view
        known: dict[str, Ship | Sighting] = {**view.own.sightings, **view.ships}
        tags: dict[str, list[str]] = {}
        for tag, ship in known.items():
            if tag not in view.ships or view.ships[tag].fighting:
                words = name_words(ship.class_name)
                for word in dict.fromkeys([" ".join(words), *words[-1:], "".join(words)]):
                    if word not in self.words or word == "fighter":
                        tags.setdefault(word, []).append(tag)
        for tag, ship in known.items():
            tags.setdefault(" ".join(name_words(ship.name.replace("-", " "))), []).append(tag)
        tags |= {word: [tag] for word, tag in self.names.tags.items()}
        named = {word: self._ships(list(dict.fromkeys(found))) for word, found in tags.items()}
        for side in view.sides:
            ours = {"filler": True, "ours": True}
            named.setdefault(" ".join(name_words(side)), ours if side == view.side else {"foe": True, "theirs": True})
        for planet in view.planets:
            named.setdefault(" ".join(name_words(planet.name)), {"PLANET": planet})
        return named

    def _ships(self, tags: list[str]) -> Ideas:
        view, ideas = self.view, dict[str, Any]()
        for tag in tags:
            known = view.ships.get(tag) or view.craft(tag) or view.own.sightings[tag]
            idea = (
                "FRIEND"
                if known.side == view.side or (tag in view.ships and view.is_friend(view.ships[tag]))
                else "ENEMY"
            )
            ideas[idea] = (*ideas.get(idea, ()), tag)
        return ideas

    def sentences(self) -> list[list[Term]]:
        sentences: list[list[Term]] = [[]]
        pause = lead = ""
        for term in self._joined(self._pieces()):
            if "end" in term.ideas:
                sentences.append([])
                pause = lead = ""
            elif "pause" in term.ideas:
                pause, lead = term.ideas["pause"] if pause != "then" else pause, ""
            else:
                term.pause, term.lead, pause = pause, lead, ""
                last = term.word.rpartition(" ")[2]
                passes_on = term.is_filler or term.ideas.keys() & {"theirs", "speed", "range"}
                if last in PREPOSITIONS and (last != "of" or not lead):
                    lead = last
                elif not passes_on:
                    lead = ""
                _append(sentences[-1], term)
        return [_with_lists(_corrected(sentence)) for sentence in sentences if sentence]

    def _pieces(self) -> list[Term]:
        pieces = []
        for piece in _PIECES.finditer(self.text):
            kind, word, (start, end) = piece.lastgroup, fold(piece[0]), piece.span()
            both = _RUN_TOGETHER.fullmatch(word) if kind == "word" and word not in self.named else None
            if both and both[1] in self.words and (len(both[1]) > 1 or both[1] in "flrn"):
                middle = start + len(both[1])
                pieces += [Term(start, middle, both[1], {}), Term(middle, end, both[2], {"NUMBER": int(both[2])})]
            elif kind:
                pieces.append(Term(start, end, word if kind in ("word", "NUMBER") else "", self._marks(kind, piece)))
        return pieces

    def _marks(self, kind: str, piece: re.Match[str]) -> Ideas:
        match kind:
            case "MINUTES":
                return {kind: "m" + "-".join(filter(None, piece.group("first", "last")))}
            case "span":
                words = [f"{piece['letters'].lower()}{n}" for n in range(int(piece["low"]), int(piece["high"]) + 1)]
                if not words or not {words[0], words[-1]} <= self.names.tags.keys():
                    raise Refusal(f"{quote(piece[0])} must run from one ship's tag to a later one's.")
                return self._ships([self.names.tags[word] for word in words if word in self.names.tags]) | {
                    "many": True
                }
            case "POINT":
                return {kind: piece[0].replace(" ", "")}
            case "NUMBER" | "PERCENT" | "CHANGE" | "ORDINAL":
                number = float(piece[kind])
                return {kind: int(number) if number.is_integer() else number}
            case "sign":
                return dict(self.words.get(piece[0], {}))
            case "pause":
                return {kind: "and" if piece[0] in "&+/" else ","}
            case "arrow":
                return {"filler": True, "target": True}
        return {kind: True} if kind in ("end", "degrees") else {}

    def _joined(self, pieces: list[Term]) -> list[Term]:
        """The longest run of words that has a meaning becomes one term."""
        terms, place = [], 0
        while place < len(pieces):
            term, run = pieces[place], []
            for piece in pieces[place : place + LONGEST_PHRASE]:
                if not piece.word:
                    break
                run.append(piece.word)
            length = 1
            if run and not term.ideas:
                length = next((count for count in range(len(run), 1, -1) if self._look_up(" ".join(run[:count]))), 1)
                term.word, term.end = " ".join(run[:length]), pieces[place + length - 1].end
                term.ideas = self._look_up(term.word) or self._guess(term)
                if self.guessing and not term.ideas and (likely := self.likeliest(term.word)):
                    term.ideas = self._look_up(likely)
                if self.text[term.start : term.end].lower().endswith("'s"):
                    term.ideas.pop("many", None)
                    term.ideas["owner"] = True
            terms.append(term)
            place += length
        return terms

    def _look_up(self, phrase: str) -> Ideas:
        ideas: Ideas = {}
        for stem in _stems(phrase):
            found = self.words.get(stem, {}) | self.named.get(stem, {})
            if stem != phrase and found.keys() & {"FRIEND", "ENEMY"}:
                found["many"] = True
            if stem != phrase and phrase.endswith("ing"):
                found.pop("DIRECTION", None)
            if stem == phrase or not (ideas and "filler" in found):
                ideas = found | ideas
            if "filler" in ideas or (ideas and phrase.endswith("ies")):
                break
        return ideas

    def likeliest(self, word: str) -> str | None:
        """Returns the order or the name that an unknown word is most like. It is only ever suggested."""
        close = get_close_matches(word[:LONGEST_QUOTE], [*keywords(), *self.named], n=1, cutoff=CLOSE_ENOUGH)
        return close[0] if close else None

    def _guess(self, term: Term) -> Ideas:
        """Reads the start of a name, or a slip of one letter that only one meaning fits."""
        word = term.word
        if len(word) > 2 and (tags := self.names.matching([word])):
            return self._ships(tags)
        if not word.isalpha():
            return {}
        stems = _stems(word)
        near = [known for known in self.named if _is_slip(word, known, len(word))]
        near += [known for known in self.words if known[0] == word[0] and any(_is_slip(stem, known) for stem in stems)]
        meanings = [self._look_up(known) for known in near]
        if not near or "filler" in meanings[0] or any(not each.keys() & meanings[0].keys() for each in meanings):
            return {}
        shared = {idea: value for idea, value in meanings[0].items() if all(m.get(idea) == value for m in meanings)}
        if shared:
            self.slips[self.text[term.start : term.end]] = near[0]
        return shared


def _stems(phrase: str) -> list[str]:
    stems = [phrase]
    for ending, mended in (("s", ""), ("es", ""), ("ies", "y"), ("ing", ""), ("ing", "e")):
        if phrase.endswith(ending) and len(phrase) > len(ending) + 1:
            stems.append(phrase.removesuffix(ending) + mended)
    if phrase.endswith("ing") and phrase[-4:-3] == phrase[-5:-4]:
        stems.append(phrase[:-4])
    return stems


def _is_slip(typed: str, known: str, extra: int = 0) -> bool:
    """Two letters are swapped or, in a longer word, one is wrong, missing or extra. The first is always right."""
    if typed[0] != known[:1] or abs(len(typed) - len(known)) > 1 or len(typed) < SHORTEST_SLIP - 1:
        return False
    same = next((place for place, (a, b) in enumerate(zip(typed, known, strict=False)) if a != b), None)
    same = min(len(typed), len(known)) if same is None else same
    a, b = typed[same:], known[same:]
    if a[:2] == b[1::-1] and a[2:] == b[2:]:
        return True
    return len(known) >= SHORTEST_SLIP and (
        a[1:] == b or a == b[1:] or (a[1:] == b[1:] and len(typed) + extra > SHORTEST_SLIP)
    )


def _append(sentence: list[Term], term: Term) -> None:
    """Two terms for one thing become one, as in `their cruiser`, `S1 Venom` and `twenty five`."""
    before = sentence[-1].ideas if sentence and not term.pause else {}
    ideas = term.ideas
    if {"ENEMY", "owner"} <= before.keys() and "SYSTEM" in ideas:
        term.ideas = ideas = {"SYSTEM": ideas["SYSTEM"]}
    for side, idea, other in (("ours", "FRIEND", "ENEMY"), ("theirs", "ENEMY", "FRIEND")):
        same = tuple(tag for tag in before.get(idea, ()) if tag in ideas.get(idea, ()))
        if idea in ideas and (side in before or same):
            ideas.pop(other, None)
            ideas[idea] = same or ideas[idea]
            break
    else:
        if before.get("NUMBER") in range(20, 100, 10) and ideas.get("NUMBER") in range(1, 10) and term.word.isalpha():
            ideas["NUMBER"] += before["NUMBER"]
        elif "NUMBER" in before and term.word == "percent":
            term.ideas = {"PERCENT": before["NUMBER"]}
        else:
            sentence.append(term)
            return
    first = sentence.pop()
    term.start, term.pause, term.lead = first.start, first.pause, first.lead
    sentence.append(term)


def _corrected(sentence: list[Term]) -> list[Term]:
    """In `forward 3, no wait, 4` the later value takes the place of the earlier one."""
    names_ships = any(term.ideas.keys() & {"FRIEND", "all"} for term in sentence)
    if names_ships and sentence[0].word == "right" and sentence[1].pause == ",":
        sentence[0].ideas = {"filler": True}
    for before, term in pairwise(sentence):
        if "all" in before.ideas and term.pause == "but" and "FRIEND" in term.ideas:
            sentence.insert(sentence.index(term), Term(term.start, term.start, "but", {"except": True}))
            term.pause = ""
            break
    for place, term in enumerate(sentence):
        later = [each for each in sentence[place:] if "correction" not in each.ideas and not each.is_filler]
        if "correction" not in term.ideas or not later or (len(later) > 1 and not later[1].pause):
            continue
        for kind in CORRECTABLE:
            earlier = [each for each in sentence[:place] if each.ideas.keys() & kind]
            if len(earlier) == 1 and later[0].ideas.keys() & kind:
                earlier[0].ideas, earlier[0].word = later[0].ideas, later[0].word
                return sentence[:place] + sentence[sentence.index(later[0]) + 1 :]
    return sentence


def _with_lists(sentence: list[Term]) -> list[Term]:
    """Joins `lasers and rockets`, unless each has a target of its own."""
    terms: list[Term] = []
    for place, term in enumerate(sentence):
        kept = [each for each in terms if not each.is_filler]
        between = [*terms[terms.index(kept[-1]) + 1 :], term] if kept else []
        pause = next((each.pause for each in between if each.pause), "")
        if not (kept and "WEAPONS" in term.ideas and "WEAPONS" in kept[-1].ideas and pause):
            terms.append(term)
            continue
        later = [each for each in sentence[place + 1 :] if each.pause or not each.is_filler]
        list_goes_on = bool(later and later[0].pause and "WEAPONS" in later[0].ideas)
        aimed_before = any("ENEMY" in each.ideas for each in kept[-3:])
        aimed_after = bool(later and "ENEMY" in later[0].ideas and not later[0].pause)
        if (pause == "and" or list_goes_on or not later) and not (aimed_before and aimed_after):
            del terms[terms.index(kept[-1]) + 1 :]
            terms[-1].ideas = {"WEAPONS": (*terms[-1].ideas["WEAPONS"], *term.ideas["WEAPONS"])}
            terms[-1].end = term.end
        else:
            terms.append(term)
    return terms
