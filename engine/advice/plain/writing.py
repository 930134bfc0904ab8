"""Writes the sheet that plain words mean, ship by ship."""

from collections.abc import Collection

from engine.advice.plain.addressing import Address, Listener, NotUnderstood, Step
from engine.advice.plain.clauses import Clause, Divider
from engine.advice.plain.conditions import governed, limits_a_shot, negated
from engine.advice.plain.finishing import Line, finished
from engine.advice.plain.meaning import CannotObey, Heard
from engine.advice.plain.phrasing import IfIdle, Instead, attack, fire, released, spare
from engine.advice.plain.terms import Term, TermReader
from engine.advice.sheets import OrderChecker
from engine.common.refusal import Refusal, quote
from engine.common.text import grouped
from engine.model.orders import Fire, Goal, Order
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.orders.legality import why_cannot_obey, why_not_allowed
from engine.orders.merging import PassedOver, fleet_of
from engine.orders.parsing import read_sheet

MOST_TERMS = 150


class Writer:
    def __init__(self, view: View, text: str, ships: Collection[str] | None, *, guessing: bool = False) -> None:
        """With `guessing`, it leaves out what it cannot read or do. That sheet is only ever offered."""
        self.view, self.guessing = view, guessing
        self.fleet, self.checker = fleet_of(view, ships), OrderChecker(view)
        self.reader = TermReader(view, text, guessing=guessing)
        self.divider = Divider(self.checker, text, [craft for craft in self.fleet.values() if isinstance(craft, Ship)])
        self.listener = Listener(view, self.fleet, self.divider)
        self.lines: dict[str, list[Line]] = {}
        self.notes = self.listener.notes
        self.terms_read = 0

    def sheet(self) -> str:
        for sentence in self.reader.sentences():
            if not self._as_notation(sentence):
                steps = self.listener.steps(self._divided(sentence))
                for place, step in enumerate(steps):
                    self._write(step, [later for later in steps[place:] if later.address is step.address])
        if (self.listener.waiting and not self.guessing) or not (self.lines or self.listener.written):
            raise NotUnderstood("I found no order there. Say who does what, as in: U1, attack the nearest enemy")
        self.notes += [PassedOver(f"I read {quote(typed)} as “{meant}”.") for typed, meant in self.reader.slips.items()]
        return "\n".join(
            grouped(
                {tag: "; ".join(finished(self.checker, self.fleet[tag], lines)) for tag, lines in self.lines.items()}
            )
        )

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
            self.listener.address = self.listener.address_of(tags or self.listener.everyone, is_group=tags is None)
            source = source.partition(":")[2].strip()
        if self.listener.address is None or ":" in source:
            return False
        self._give(self.listener.address, {tag: [source] for tag in self.listener.address.tags}, {}, source)
        return True

    def _divided(self, sentence: list[Term]) -> list[Clause]:
        self.terms_read += len(sentence)
        if self.terms_read > MOST_TERMS:
            raise Refusal(f"A sheet takes up to {MOST_TERMS} plain words. Send it in parts; they are merged.")
        clauses = self.divider.divide(sentence)
        left_out = [clause.terms[0] for clause in clauses if clause.role == "left out"]
        if self.guessing:
            # What is left of a denial or a condition would be the opposite of what was meant.
            unsafe = any(term.ideas.keys() & {"not", "if", "until", "except", "hold"} for term in left_out)
            known = [term for term in sentence if term not in left_out]
            return [] if unsafe else _guessed(self.divider.divide(known), left_out)
        if not left_out:
            return clauses
        whole = quote(self.divider.source(sentence))
        if unknown := [term for term in left_out if not term.ideas]:
            word = quote(self.divider.source(unknown[:1]))
            why = f"I do not know {word}." if word == whole else f"I do not know {word} in {whole}."
            likely = self.reader.likeliest(unknown[0].word)
            raise NotUnderstood(f"{why} Did you mean {likely}?" if likely else why)
        word = quote(self.divider.source([term for term in left_out if not term.is_filler][:1] or left_out))
        raise NotUnderstood(
            f"{whole} is no order that I know." if word == whole else f"I cannot fit {word} into {whole}."
        )

    def _write(self, step: Step, rest: list[Step]) -> None:
        """`rest` is this step and the later ones for the same ships, which may name the enemy that it means."""
        aimed = [each.clause for each in rest if each.clause.meaning is not spare and "ENEMY" in each.clause.found]
        if step.clause.meaning is spare and any(clause.meaning in (fire, attack) for clause in aimed):
            return
        enemies = [clause.found["ENEMY"][0].ideas["ENEMY"] for clause in aimed]
        enemies += [term.ideas["ENEMY"] for each in step.conditions for term in each.found.get("ENEMY", ())]
        says_it = any(term.ideas.keys() & {"it", "foe"} for term in step.clause.terms)
        if self.listener.written and step.address is not self.listener.written[-1].address and not says_it:
            self.listener.mentioned = None
        if enemies and (step.clause in aimed[:1] or not self.listener.mentioned):
            self.listener.mentioned = enemies[0][0]
        self.listener.written.append(step)
        address, source = (
            step.address or Address(self.listener.everyone, is_group=True),
            self.divider.source(step.clause.terms),
        )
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
        said = [order for each in texts.values() for text in each[:1] for order in self._orders(text)]
        stands = any(isinstance(order, Fire | Goal) and not order.minutes for order in said)
        if stands and any("this turn" in term.ideas for term in step.clause.terms):
            self.notes.append(PassedOver(f"{quote(source)} stands after this turn too, until you change it."))

    def _needs_a_name(self, step: Step, texts: dict[str, list[str]]) -> bool:
        """An order that names only an enemy is for the whole fleet. Any other must suit just one ship."""
        able = [tag for tag, said in texts.items() if not said or self.checker.can_obey(self.fleet[tag], said[0])]
        return len(able) > 1 and not (self.listener.mentioned or step.clause.found.keys() & {"all", "foe"})

    def _orders(self, text: str) -> list[Order]:
        if (orders := self.checker.read(text)) is not None:
            return orders
        given = [order for section in read_sheet(self.view, text) for order in section.orders]
        why = next(filter(None, (why_not_allowed(self.view, order) for order in given)))
        raise CannotObey(f"{quote(text)} will not do: {why}.")

    def _texts(self, step: Step, craft: Craft) -> list[str]:
        earlier = [order for line in self.lines.get(craft.tag, ()) for order in line.orders]
        companion = next((tag for tag in reversed(self.listener.friends) if tag != craft.tag), None)
        heard = Heard(self.view, craft, dict(step.clause.found), self.listener.mentioned, earlier, companion)
        meaning = step.clause.meaning
        if step.conditions:
            # In `only fire torpedoes if…`, the `only` belongs with the condition.
            heard.found.pop("only", None)
        if isinstance(meaning, str):
            texts = [meaning.format(heard=heard, **{idea: heard.value(idea) for idea in heard.found})]
        else:
            texts = meaning(heard)
        if any(condition.marker == "until" for condition in step.conditions):
            texts = released(heard, [order for text in texts for order in self._orders(text)])
        if step.conditions:
            # A ship flees because of its own state, whichever enemy was named before.
            about = None if texts == ["flee"] else self.listener.mentioned
            tests = [each.meaning(Heard(self.view, craft, each.found, about)) for each in step.conditions]
            held = [order for text in texts for order in self._orders(text) if isinstance(order, Fire) and order.hold]
            if held and len(held) == len(texts) and limits_a_shot(tests):
                texts, tests = released(heard, held), [negated(tests[0])]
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
        self.listener.waiting = False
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
        if not self.guessing and len(unable) == len(address.tags):
            raise Refusal(f"{why}." if "will not do" in why else f"{quote(source)} will not do: {why}.")
        more = f", and {len(unable) - 1} more cannot either" if len(unable) > 1 else ""
        self.notes.append(PassedOver(f"Not all take {quote(source)}: {why}{more}."))


def _guessed(clauses: list[Clause], left_out: list[Term]) -> list[Clause]:
    """An enemy that is left with no order is to be attacked, and nothing is guessed that would take orders away."""
    kept = [
        each
        for each in clauses
        if each.role != "left out" and (not left_out or not each.found.keys() & {"clear", "quash"})
    ]
    enemies = [term for term in left_out if "ENEMY" in term.ideas]
    if enemies and [each.role for each in kept] == ["address"]:
        kept.append(Clause("order", enemies[:1], {"ENEMY": enemies[:1]}, attack))
    return kept


def _in_place_of(line: Line, text: str) -> str:
    if len(line.orders) > 1 or line.orders[0].trigger or line.orders[0].minutes:
        raise Refusal(f"I cannot tell how to add that to {quote(line.text)}. Give it as one order.")
    return str(text)
