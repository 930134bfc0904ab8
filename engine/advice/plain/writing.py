"""Writes the sheet that plain words mean, ship by ship."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.advice.plain import helm
from engine.advice.plain.clauses import Clause, Divider
from engine.advice.plain.conditions import governed
from engine.advice.plain.finishing import Line, finished
from engine.advice.plain.meaning import CannotObey, Heard
from engine.advice.plain.phrasing import IfIdle, Instead, released
from engine.advice.plain.terms import Term, TermReader
from engine.advice.sheets import OrderChecker
from engine.common.refusal import Refusal, quote
from engine.common.text import grouped, listing
from engine.model.orders import Face, Fire, Forward, Goal, Order, PlotStep, Speed, Turn, steers
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.orders.entries import entry_of
from engine.orders.legality import why_cannot_obey, why_not_allowed
from engine.orders.merging import PassedOver, fleet_of
from engine.orders.parsing import read_sheet


class NotUnderstood(Refusal):
    """Some words fit no saying."""


class Address(NamedTuple):
    tags: list[str]
    is_group: bool  # A group passes over ships that cannot obey, and gives way to a ship's own orders.


@dataclass
class Step:
    """An order, with all that its sentence says about it."""

    clause: Clause
    address: Address | None
    minutes: str
    conditions: list[Clause] = field(default_factory=list)


class Writer:
    def __init__(self, view: View, text: str, ships: Collection[str] | None, *, guessing: bool = False) -> None:
        """With `guessing`, it leaves out what it cannot read or do. That sheet is only ever offered."""
        self.view, self.guessing = view, guessing
        self.fleet, self.checker = fleet_of(view, ships), OrderChecker(view)
        self.everyone = [tag for tag, craft in self.fleet.items() if isinstance(craft, Ship)]
        self.reader = TermReader(view, text)
        self.divider = Divider(self.checker, text, [self.fleet[tag] for tag in self.everyone])
        self.lines: dict[str, list[Line]] = {}
        self.notes: list[str] = []
        self.address: Address | None = None
        self.addressed: set[str] = set()
        self.written: list[Step] = []
        self.friends: list[str] = []  # The side's ships that the sheet has named, in turn.
        self.mentioned: str | None = None
        self.waiting = False  # Ships have been addressed, and given no order yet.

    def sheet(self) -> str:
        for sentence in self.reader.sentences():
            if not self._as_notation(sentence):
                steps = self._steps(self._divided(sentence))
                for place, step in enumerate(steps):
                    self._write(step, [later for later in steps[place:] if later.address is step.address])
        if (self.waiting and not self.guessing) or not (self.lines or self.written):
            raise NotUnderstood("I found no order there. Say who does what, as in: U1, attack the nearest enemy")
        self.notes += [f"I read {quote(typed)} as “{meant}”." for typed, meant in self.reader.slips.items()]
        return "\n".join(grouped({tag: "; ".join(finished(self.checker, self.fleet[tag], lines)) for tag, lines in self.lines.items()}))

    def _as_notation(self, sentence: list[Term]) -> bool:
        """Takes a sentence that is in the notation already, which keeps its meaning among plain ones."""
        if any("attack" in term.ideas for term in sentence):
            return False
        try:
            sections = read_sheet(self.view, source := self.divider.source(sentence))
        except Refusal:
            return False
        if len(sections) != 1 or any(why_not_allowed(self.view, order) for order in sections[0].orders):
            return False
        tags = sections[0].tags
        if tags != []:
            self.address = self._address(tags or self.everyone, is_group=tags is None)
            source = source.partition(":")[2].strip()
        if self.address is None or ":" in source:
            return False
        self._give(self.address, {tag: [source] for tag in self.address.tags}, {}, source)
        return True

    def _divided(self, sentence: list[Term]) -> list[Clause]:
        clauses = self.divider.divide(sentence)
        left_out = [clause.terms[0] for clause in clauses if clause.role == "left out"]
        if self.guessing:
            # What is left of a denial or a condition would be the opposite of what was meant.
            unsafe = any(term.ideas.keys() & {"not", "if", "until", "except", "hold"} for term in left_out)
            known = [term for term in sentence if term not in left_out]
            return [] if unsafe else [each for each in self.divider.divide(known) if each.role != "left out"]
        if not left_out:
            return clauses
        whole = quote(self.divider.source(sentence))
        if unknown := [term for term in left_out if not term.ideas]:
            word = quote(self.divider.source(unknown[:1]))
            raise NotUnderstood(f"I do not know {word}." if word == whole else f"I do not know {word} in {whole}.")
        word = quote(self.divider.source([term for term in left_out if not term.is_filler][:1] or left_out))
        raise NotUnderstood(f"{whole} is no order that I know." if word == whole else f"I cannot fit {word} into {whole}.")

    def _address(self, tags: Sequence[str], *, is_group: bool) -> Address:
        """A ship that is gone is passed over, if the list has others."""
        ships = self.view.ships
        gone = [tag for tag in tags if tag in ships and ships[tag].side == self.view.side and tag not in self.fleet]
        gone = [tag for tag in gone if not ships[tag].fighting]
        if strangers := [tag for tag in tags if tag not in self.fleet and tag not in gone and not is_group]:
            raise Refusal(f"{strangers[0]} is not under your command. Yours: {listing(self.fleet, 20)}.")
        if not any(tag in self.fleet for tag in tags):
            why = f"{gone[0]} is no longer in the battle" if gone else "None of your ships is meant"
            raise Refusal(f"{why}. Yours: {listing(self.fleet, 20) or 'none'}.")
        self.notes += [PassedOver(f"{tag} is no longer in the battle, so it is left out.") for tag in gone]
        self.addressed |= set() if is_group else set(tags)
        self.friends += [] if is_group else tags
        return Address([tag for tag in dict.fromkeys(tags) if tag in self.fleet], is_group)

    def _named(self, terms: Sequence[Term]) -> Address:
        tags: list[str] = []
        is_group = excepting = False
        for term in terms:
            named = term.ideas.get("FRIEND", ())
            if "except" in term.ideas:
                excepting = True
            elif excepting:
                tags = [tag for tag in tags if tag not in named]
            elif len(named) > 1 and "many" not in term.ideas:
                raise Refusal(f"“{term.word}” could be {' or '.join(named[:5])}. Use its tag.")
            elif named:
                tags = [*([] if is_group else tags), *named]
                is_group = False
            elif not tags or term.pause:
                tags = [tag for tag in self.everyone if "all" in term.ideas or tag not in self.addressed]
                is_group = True
        return self._address(tags, is_group=is_group)

    def _steps(self, clauses: list[Clause]) -> list[Step]:
        """A condition governs the order that it follows without a pause, or else those after it."""
        steps: list[Step] = []
        leading: list[Clause] = []
        governing = leading
        heading: list[Term] = []
        minutes, used, told = "", False, False
        for place, clause in enumerate(clauses):
            orders_follow = any(later.role in ("order", "ditto") for later in clauses[place + 1 :])
            if clause.role == "address":
                heading += clause.found["ships"]
                if place + 1 < len(clauses) and clauses[place + 1].role == "address":
                    continue
                self.address, heading = self._named(heading), []
                self.waiting = orders_follow or told or not steps
                for step in () if self.waiting else steps:
                    step.address = self.address
                told = True
                if used:
                    leading, minutes, used = [], "", False
            elif clause.role == "remark":
                self._hear_remark(clause)
            elif clause.role == "ditto":
                self.address = self._named(clause.found["ships"]) if clause.found["ships"] else self.address
                steps += [replace(step, address=self.address) for step in self._last_given(steps)]
                self.waiting, told = False, True
            elif clause.role == "minutes":
                minutes = clause.minutes
                if steps and not orders_follow:
                    steps[-1].minutes = minutes
            elif clause.role == "condition":
                trails = place and clauses[place - 1].role == "order" and not (clause.pause and orders_follow)
                if trails:
                    governing = steps[-1].conditions
                elif clause.marker != "and":
                    governing = leading = [] if used else leading
                    used = False
                governing.append(clause)
                about = [*clause.found.get("FRIEND", ()), *clause.found.get("all", ())]
                if about and not told and (self.address is None or not self.waiting):
                    self.address = self._named(about)
                    for step in steps:
                        step.address = self.address
            else:
                if clause.ships:
                    inner = self._named([clause.ships])
                    if self.waiting and self.address and inner.tags != self.address.tags:
                        raise Refusal(f"I cannot tell which ship {quote(self.divider.source(clause.terms))} is for.")
                    self.address, told = inner, True
                if self.address is None and any("we" in term.ideas for each in clauses for term in each.terms):
                    self.address = Address(self.everyone, is_group=True)
                minutes = clause.minutes if "MINUTES" in clause.terms[0].ideas else minutes
                steps.append(Step(clause, self.address, clause.minutes or minutes, list(leading)))
                self.waiting, used = False, True
        if leading and not used:
            raise NotUnderstood(f"No order follows {quote(self.divider.source(leading[0].terms))}.")
        return steps

    def _last_given(self, steps: list[Step]) -> list[Step]:
        if not (given := [*self.written, *steps]):
            raise NotUnderstood("No order comes before “the same”. Standing orders hold without being sent again.")
        return [step for step in given if step.address is given[-1].address]

    def _hear_remark(self, remark: Clause) -> None:
        """A remark may still name the ship that the next order is for, or about."""
        self.notes.append(f"I took {quote(self.divider.source(remark.terms))} as a remark, not an order.")
        for term in remark.terms:
            if "ENEMY" in term.ideas:
                self.mentioned = term.ideas["ENEMY"][0]
            elif "FRIEND" in term.ideas and self.address is None:
                self.address = self._named([term])
            elif "FRIEND" in term.ideas:
                self.friends.append(term.ideas["FRIEND"][0])

    def _write(self, step: Step, rest: list[Step]) -> None:
        """`rest` is this step and the later ones for the same ships, which may name the enemy that it means."""
        enemies = [term.ideas["ENEMY"] for each in rest for term in each.clause.found.get("ENEMY", ())]
        enemies += [term.ideas["ENEMY"] for each in step.conditions for term in each.found.get("ENEMY", ())]
        says_it = any(term.ideas.keys() & {"it", "foe"} for term in step.clause.terms)
        if self.written and step.address is not self.written[-1].address and not says_it:
            self.mentioned = None
        if enemies and (step.clause.found.get("ENEMY") or not self.mentioned):
            self.mentioned = enemies[0][0]
        self.written.append(step)
        address, source = step.address or Address(self.everyone, is_group=True), self.divider.source(step.clause.terms)
        texts, unable = {}, {}
        for tag in address.tags:
            try:
                texts[tag] = self._texts(step, self.fleet[tag])
            except Refusal as refusal:
                if not (self.guessing or isinstance(refusal, CannotObey)):
                    raise
                unable[tag] = str(refusal).rstrip(".")
        if step.address is None and not self.guessing and self._needs_a_name(step, texts):
            raise Refusal(f"Say which ship {quote(source)} is for, or say all.")
        self._give(address, texts, unable, source)

    def _needs_a_name(self, step: Step, texts: dict[str, list[str]]) -> bool:
        """An order that names only an enemy is for the whole fleet. Any other must suit just one ship."""
        able = [tag for tag, said in texts.items() if not said or self.checker.can_obey(self.fleet[tag], said[0])]
        return len(able) > 1 and not (self.mentioned or step.clause.found.keys() & {"all", "foe"})

    def _orders(self, text: str) -> list[Order]:
        if (orders := self.checker.read(text)) is not None:
            return orders
        given = [order for section in read_sheet(self.view, text) for order in section.orders]
        why = next(filter(None, (why_not_allowed(self.view, order) for order in given)))
        raise CannotObey(f"{quote(text)} will not do: {why}.")

    def _texts(self, step: Step, craft: Craft) -> list[str]:
        earlier = [order for line in self.lines.get(craft.tag, ()) for order in line.orders]
        companion = next((tag for tag in reversed(self.friends) if tag != craft.tag), None)
        heard = Heard(self.view, craft, dict(step.clause.found), self.mentioned, earlier, companion)
        meaning = step.clause.meaning
        if isinstance(meaning, str):
            texts = [meaning.format(heard=heard, **{idea: heard.value(idea) for idea in heard.found})]
        else:
            texts = meaning(heard)
        if any(condition.marker == "until" for condition in step.conditions):
            texts = released(heard, [order for text in texts for order in self._orders(text)])
        if step.conditions:
            # A ship flees because of its own state, whichever enemy was named before.
            about = None if texts == ["flee"] else self.mentioned
            tests = [each.meaning(Heard(self.view, craft, each.found, about)) for each in step.conditions]
            conditional = [governed(text, self._orders(text)[0], tests) for text in texts if type(text) is str]
            idle = [text for text in texts if isinstance(text, IfIdle)]
            if len(conditional) + len(idle) < len(texts) or not conditional:
                raise Refusal(f"{quote(self.divider.source(step.clause.terms))} cannot take a condition there.")
            if conditional[0].startswith("if "):
                conditional += [governed(text, self._orders(text)[0], tests) for text in idle]
            texts = conditional
        texts = [type(text)(f"{step.minutes} {text}") for text in texts] if step.minutes else texts
        for text in texts[:1]:
            self._orders(text)
        return texts

    def _give(self, address: Address, texts: dict[str, list[str]], unable: dict[str, str], source: str) -> None:
        self.waiting = False
        for tag, said in texts.items():
            for text in said:
                orders = self._orders(text)
                why = next(filter(None, (why_cannot_obey(self.view, self.fleet[tag], each) for each in orders)), None)
                if why is None:
                    if isinstance(text, Instead):
                        text = _in_place_of(self.lines[tag].pop(), text)
                        orders = self._orders(text)
                    self.lines.setdefault(tag, []).append(Line(text, orders, address.is_group))
                elif not isinstance(text, IfIdle):
                    unable[tag] = why
                    break
        if not unable:
            return
        why = next(iter(unable.values()))
        if not self.guessing and (not address.is_group or len(unable) == len(address.tags)):
            raise Refusal(f"{why}." if "will not do" in why else f"{quote(source)} will not do: {why}.")
        more = f", and {len(unable) - 1} more cannot either" if len(unable) > 1 else ""
        self.notes.append(PassedOver(f"Not all take {quote(source)}: {why}{more}."))



def _in_place_of(line: Line, text: str) -> str:
    if len(line.orders) > 1 or line.orders[0].trigger or line.orders[0].minutes:
        raise Refusal(f"I cannot tell how to add that to {quote(line.text)}. Give it as one order.")
    return str(text)
