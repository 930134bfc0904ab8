"""Splits plain words into sentences of terms, each with the ideas that it could stand for."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from engine.advice.plain.spelling import is_slip, stems_of
from engine.advice.plain.words import HULL_CODES, PREPOSITIONS, RESPELT, Ideas, lexicon
from engine.common.refusal import CLOSE_ENOUGH, LONGEST_QUOTE, Refusal, quote
from engine.common.user_input import fold
from engine.model.battle import Sighting
from engine.model.ships import Ship
from engine.model.view import View
from engine.orders.grammar import keywords
from engine.orders.names import ShipNames, name_words

LONGEST_PHRASE = 8  # words

_PIECES = re.compile(
    r"""(?P<MINUTES>\bm(?:in(?:ute)?s?)?[ ]?(?P<first>\d{1,2})
            (?:[ ]*(?:-|to|through)[ ]*m?(?P<last>\d{1,2}))?\b(?![ ]?%))
      | (?P<span>\b(?P<letters>[a-z]+)(?P<low>\d{1,3})[ ]?(?:-|through|thru)[ ]?(?P=letters)?(?P<high>\d{1,3})\b)
      | (?P<tag>\b[a-z]-\d{1,3}\b)
      | (?P<POINT>-?\d[\d.]{0,8},(?:-?\d{1,6}(?:\.\d+)?|[ ]-?\d{1,6}(?=[ ]*(?:$|[).,;\n]|and\b|then\b))))
      | (?P<PERCENT>\d{1,3})[ ]?(?:%|percent\b|pct\b)
      | (?P<CHANGE>(?<!\w)[+-]\d{1,6})
      | (?P<ORDINAL>\d{1,2})(?:st|nd|rd|th)\b
      | (?P<TIMES>(?<!\w)(?:[x×][ ]?(?P<after>\d{1,2})|(?P<before>\d{1,2})[x×])(?!\w))
      | (?P<NUMBER>\d{1,6}(?:\.\d{1,6})?(?!\d))
      | (?P<word>[^\W\d_](?:[\w']*\w)?)
      | (?P<end>[;\n\r.!?]+)
      | (?P<sign>[<>=]+(?<!->))
      | (?P<pause>[,:&+/|]|(?<=\s)-+(?=\s)|--+)
      | (?P<arrow>->|@|→)
      | (?P<degrees>°)
      | [\s`"'()*•~_\[\]\ufe0f-]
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


def meant_in(terms: Iterable[Term]) -> list[Term]:
    return [term for term in terms if not term.is_filler]


def ideas_in(terms: Iterable[Term]) -> set[str]:
    return {idea for term in terms for idea in term.ideas}


class TermReader:
    def __init__(self, view: View, text: str, *, guessing: bool = False) -> None:
        self.view, self.text, self.names = view, text, ShipNames(view)
        self.guessing = guessing
        self.slips: dict[str, str] = {}
        self.words, parts = lexicon(view.tables)
        self.named = self._named()
        self.parts = parts | {part for phrase in self.named for part in phrase.split()}

    def _named(self) -> dict[str, Ideas]:
        """Returns the words for what is in this battle: tags, names, classes, sides and planets."""
        view = self.view
        known: dict[str, Ship | Sighting] = {**view.own.sightings, **view.ships}
        tags: dict[str, list[str]] = {}
        for tag, ship in known.items():
            if tag not in view.ships or view.ships[tag].fighting:
                words = name_words(ship.class_name)
                whole = " ".join(words)
                short = [*words[-1:], "".join(words), whole.replace("layer", " layer"), *HULL_CODES.get(whole, ())]
                for word in dict.fromkeys([whole, *short]):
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
            is_friend = known.side == view.side or (tag in view.ships and view.is_friend(view.ships[tag]))
            idea = "FRIEND" if is_friend else "ENEMY"
            ideas[idea] = (*ideas.get(idea, ()), tag)
        return ideas

    def sentences(self) -> list[list[Term]]:
        sentences: list[list[Term]] = [[]]
        pause = lead = ""
        for term in self._joined(self._pieces()):
            if "end" in term.ideas:
                if "?" in self.text[term.start : term.end] and not self.guessing:
                    _check_request(sentences[-1])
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
        return [sentence for sentence in sentences if sentence]

    def _pieces(self) -> list[Term]:
        pieces = []
        for piece in _PIECES.finditer(self.text):
            kind, word, (start, end) = piece.lastgroup, fold(piece[0]), piece.span()
            if kind == "other" and unicodedata.category(piece[0]) in ("So", "Sk") and piece[0] not in "❌🚫⛔🛑":
                continue
            word = word if word in self.named else RESPELT.get(word, word)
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
                tags = [self.names.tags[word] for word in words if word in self.names.tags]
                return self._ships(tags) | {"many": True}
            case "tag":
                return dict(self.named.get(piece[0].lower().replace("-", ""), {}))
            case "TIMES":
                return {"NUMBER": int(piece["after"] or piece["before"])}
            case "POINT":
                return {kind: piece[0].replace(" ", "")}
            case "NUMBER" | "PERCENT" | "CHANGE" | "ORDINAL":
                number = float(piece[kind])
                return {kind: int(number) if number.is_integer() else number}
            case "sign":
                return self.words.get(piece[0], {}) | ({"filler": True} if piece[0] == "=" else {})
            case "pause":
                return {kind: "and" if piece[0] in "&+/" else ","}
            case "arrow":
                return {"filler": True, "target": True}
        return {kind: True} if kind in ("end", "degrees") else {}

    def _joined(self, pieces: list[Term]) -> list[Term]:
        """The longest run of words that has a meaning becomes one term."""
        terms, place = [], 0
        for piece in pieces:
            if piece.word and not (piece.ideas or self._look_up(piece.word) or self.parts & set(stems_of(piece.word))):
                piece.word = self._mended(piece) or piece.word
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
                term.ideas = self._look_up(term.word) or self._name_begun(term.word)
                if not term.ideas and (mended := self._mended(term)):
                    term.ideas = self._look_up(mended)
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
        for stem in stems_of(phrase):
            found = self.words.get(stem, {}) | self.named.get(stem, {})
            if stem != phrase and found.keys() & {"FRIEND", "ENEMY"}:
                found["many"] = True
            if stem != phrase and phrase.endswith("ing"):
                found.pop("DIRECTION", None)
            if ideas and phrase.endswith("ed"):
                break
            if stem == phrase or not (ideas and "filler" in found):
                ideas = found | ideas
            if "filler" in ideas or (ideas and phrase.endswith("ies")):
                break
        return ideas

    def likeliest(self, word: str) -> str | None:
        """Returns the order or the name that an unknown word is most like. It is only ever suggested."""
        close = get_close_matches(word[:LONGEST_QUOTE], [*keywords(), *self.named], n=1, cutoff=CLOSE_ENOUGH)
        return close[0] if close else None

    def _name_begun(self, word: str) -> Ideas:
        """Reads the start of a ship's name, or of its class."""
        if len(word) > 2 and (tags := self.names.matching([word])):
            return self._ships(tags)
        begun = [ideas for known, ideas in self.named.items() if len(word) > 3 and known.startswith(word)]
        return dict(begun[0]) if begun and all(ideas == begun[0] for ideas in begun) else {}

    def _mended(self, term: Term) -> str | None:
        """Returns the word that is one slip from an unknown one, if only one meaning fits. A name comes first."""
        word, stems = term.word, stems_of(term.word)
        if not word.isalpha() or self._name_begun(word):
            return None
        near = [known for known in self.named if is_slip(word, known, len(word))]
        near = near or [known for known in self.words if any(is_slip(stem, known) for stem in stems)]
        near = [known for known in near if "filler" not in self._look_up(known)] or near
        near.sort(key=lambda known: len(self._look_up(known)))
        if not near or any(not self._look_up(near[0]).items() <= self._look_up(known).items() for known in near):
            return None
        self.slips[self.text[term.start : term.end]] = near[0]
        return near[0]


def _check_request(question: list[Term]) -> None:
    """`Could you have Pelor flee?` is an order, but `can Pelor hit Venom?` is not."""
    if question and "request" not in ideas_in(question):
        raise Refusal("That reads as a question. To give it as an order, leave out the question mark.")


def _append(sentence: list[Term], term: Term) -> None:
    """Two terms for one thing become one, as in `their cruiser`, `S1 Venom` and `twenty five`."""
    before = sentence[-1].ideas if sentence and not term.pause else {}
    ideas = term.ideas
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
