"""Writes the sheet that plain words mean, ship by ship."""

from engine.advice.plain.addressing import Address, Listener, NotUnderstood, Step
from engine.advice.plain.clauses import Clause, ClauseReader
from engine.advice.plain.conditions import conditional, ends_a_target, held_back, lost
from engine.advice.plain.dividing import divide
from engine.advice.plain.finishing import Line, finished
from engine.advice.plain.meaning import CannotObey, Heard
from engine.advice.plain.phrasing import IfIdle, Instead, attack, fire, second_choice, spare
from engine.advice.plain.remarks import is_preamble
from engine.advice.plain.terms import Term, TermReader, ideas_in, meant_in
from engine.advice.plain.tidying import tidied
from engine.advice.plain.word_order import TRANSITIVE
from engine.advice.sheets import sheet_of
from engine.common.refusal import Refusal, quote
from engine.model.orders import Fire, Goal, Order, PlotStep
from engine.model.ships import Craft
from engine.orders.legality import why_cannot_obey, why_not_allowed
from engine.orders.merging import PassedOver
from engine.orders.parsing import read_sheet

MOST_TERMS = 150
NEVER_GUESSED = {"if", "until", "after", "hold", "away", "from", "flee", "orbit", "unsure"}


class NotAllowed(CannotObey):
    """The rules have no such order. The message quotes the order, so the player's words are not quoted too."""


class Writer:
    def __init__(self, clauses: ClauseReader, *, guessing: bool = False) -> None:
        """With `guessing`, it leaves out what it cannot read or do. That sheet is only ever offered."""
        self.clauses, self.guessing = clauses, guessing
        self.view, self.fleet, self.checker = clauses.checker.view, clauses.fleet, clauses.checker
        self.reader = TermReader(self.view, clauses.text, guessing=guessing)
        self.listener = Listener(self.view, self.fleet, clauses)
        self.lines: dict[str, list[Line]] = {}
        self.notes = self.listener.notes
        self.terms_read = 0
        self.mentioned_before: str | None = None  # This enemy was in question before the order in hand.

    def sheet(self) -> str:
        sentences = tidied(self.reader.sentences())
        if len(sentences) > 1 and self._is_talk(sentences[0]):
            self.listener.hear_remark(Clause("remark", sentences.pop(0)))
        for sentence in sentences:
            if not self._as_notation(sentence):
                steps = self.listener.steps(self._divided(sentence))
                for place, step in enumerate(steps):
                    self._write(step, [later for later in steps[place:] if later.address is step.address])
        if (self.listener.waiting and not self.guessing) or not (self.lines or self.listener.written):
            raise NotUnderstood("I found no order there. Say who does what, as in: U1, attack the nearest enemy")
        self.notes += [PassedOver(f"I read {quote(typed)} as “{meant}”.") for typed, meant in self.reader.slips.items()]
        return sheet_of({tag: finished(self.checker, self.fleet[tag], lines) for tag, lines in self.lines.items()})

    def _is_talk(self, sentence: list[Term]) -> bool:
        if len(sentence) > MOST_TERMS or not is_preamble(sentence):
            return False
        return any(clause.role == "left out" for clause in divide(self.clauses, sentence))

    def _as_notation(self, sentence: list[Term]) -> bool:
        """Takes a sentence that is in the notation already, which keeps its meaning among plain ones."""
        source = self.clauses.source(sentence)
        if ideas_in(sentence) & {"attack", "corrected"} or not (self.listener.address or ":" in source):
            return False
        try:
            sections = read_sheet(self.view, source)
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
        # `The same` cannot copy this sentence, and must not reach past it.
        self.listener.written.clear()
        self._give(self.listener.address, {tag: [source] for tag in self.listener.address.tags}, {}, source)
        return True

    def _divided(self, sentence: list[Term]) -> list[Clause]:
        self.terms_read += len(sentence)
        if self.terms_read > MOST_TERMS:
            raise Refusal(f"A sheet takes up to {MOST_TERMS} plain words. Send it in parts; they are merged.")
        clauses = divide(self.clauses, sentence)
        left_out = [clause.terms[0] for clause in clauses if clause.role == "left out"]
        if not left_out:
            return clauses
        if self.guessing:
            return _guessed(self.clauses, sentence, left_out)
        unknown = [term for term in left_out if not term.ideas]
        whole = quote(self.clauses.source(sentence))
        word = quote(self.clauses.source((unknown or meant_in(left_out) or left_out)[:1]))
        if unknown:
            why = f"I do not know {word}." if word == whole else f"I do not know {word} in {whole}."
            likely = self.reader.likeliest(unknown[0].word)
            raise NotUnderstood(f"{why} Did you mean {likely}?" if likely else why)
        why = f"{whole} is no order that I know." if word == whole else f"I cannot fit {word} into {whole}."
        raise NotUnderstood(why)

    def _write(self, step: Step, rest: list[Step]) -> None:
        """`rest` is this step and the later ones for the same ships, which may name the enemy that it means."""
        aimed = [each.clause for each in rest if each.clause.meaning is not spare and "ENEMY" in each.clause.found]
        if step.clause.meaning is spare and any(clause.meaning in (fire, attack) for clause in aimed):
            return
        self._settle_enemy(step, aimed)
        self.listener.written.append(step)
        for clause in (*step.conditions, step.clause):
            self.listener.friends += [term.ideas["FRIEND"][0] for term in clause.found.get("FRIEND", ())]
        later = {idea for each in rest[1:] for idea in (*each.clause.found, *(["timed"] if each.minutes else []))}
        if "coast" in step.clause.opening.ideas and "burn" in later and not later & {"timed", "not", "down", "hold"}:
            raise Refusal("A ship cannot both coast and burn. Keep one, or give the burn a minute, as in: m5 burn")
        address = step.address or Address(self.listener.everyone, is_group=True)
        source = self.clauses.source(step.clause.terms)
        texts, unable = {}, {}
        for tag in address.tags:
            try:
                texts[tag] = self._texts(step, self.fleet[tag], later)
            except Refusal as refusal:
                if not (self.guessing or isinstance(refusal, CannotObey)):
                    raise
                unable[tag] = refusal
        if step.address is None and not self.guessing and self._needs_a_name(step, texts):
            raise Refusal(f"Say which ship {quote(source)} is for, or say all.")
        self._give(address, texts, unable, source)
        said = [order for each in texts.values() for text in each[:1] for order in self._orders(text)]
        stands = any(isinstance(order, Fire | Goal) and not order.minutes for order in said)
        if stands and any("this turn" in term.ideas for term in step.clause.terms):
            self.notes.append(PassedOver(f"{quote(source)} stands after this turn too, until you change it."))

    def _settle_enemy(self, step: Step, aimed: list[Clause]) -> None:
        """Finds the enemy that an order is about: its own, one named later for the same ships, or the `it` before."""
        listener, clause = self.listener, step.clause
        enemies = [each.found["ENEMY"][0] for each in (*aimed, *step.conditions) if each.has("ENEMY")]
        if listener.written and ideas_in(clause.terms) & {"it", "foe"}:
            enemies = enemies or listener.written[-1].clause.found.get("ENEMY", [])
        elif listener.written and step.address is not listener.written[-1].address:
            listener.mentioned = None
        self.mentioned_before = listener.mentioned
        if enemies and (clause in aimed[:1] or not listener.mentioned):
            listener.mentioned = enemies[0].ideas["ENEMY"][0]
        needs_one = clause.has(*TRANSITIVE, "stand off", "face") and not clause.has("ENEMY", "FRIEND", "repair")
        is_unknown = not (self.guessing or listener.mentioned) and len(self.view.enemies) > 1
        if needs_one and is_unknown and clause.terms[-1].word in ("it", "him"):
            raise Refusal(f"Name the enemy in {quote(self.clauses.source(clause.terms))}.")

    def _needs_a_name(self, step: Step, texts: dict[str, list[str]]) -> bool:
        """An order that names only an enemy is for the whole fleet. Any other must suit just one ship."""
        able = [tag for tag, said in texts.items() if not said or self.checker.can_obey(self.fleet[tag], said[0])]
        return len(able) > 1 and not (self.listener.mentioned or step.clause.found.keys() & {"all", "foe"})

    def _orders(self, text: str) -> list[Order]:
        if (orders := self.checker.read(text)) is not None:
            return orders
        given = [order for section in read_sheet(self.view, text) for order in section.orders]
        why = next(filter(None, (why_not_allowed(self.view, order) for order in given)))
        raise NotAllowed(f"{quote(text)} will not do: {why}.")

    def _texts(self, step: Step, craft: Craft, later: set[str]) -> list[str]:
        earlier = [order for line in self.lines.get(craft.tag, ()) for order in line.orders]
        companion = next((tag for tag in reversed(self.listener.friends) if tag != craft.tag), None)
        heard = Heard(self.view, craft, dict(step.clause.found), self.listener.mentioned, earlier, companion, later)
        # In `only fire torpedoes if…`, the `only` belongs with the condition, unless that has its own.
        if step.conditions and heard.has("only"):
            if "only" in step.conditions[0].opening.word:
                raise Refusal("Give that in two parts, as in: lasers only. Fire when within 5")
            del heard.found["only"]
        # In `if the drive is hit, fix that first`, the job was named before.
        jobs = [term for each in step.conditions for term in each.terms if "SYSTEM" in term.ideas]
        if jobs and heard.has("repair", "douse") and not heard.has("WEAPONS"):
            heard.found.setdefault("SYSTEM", jobs[:1])
        meaning = step.clause.meaning
        if isinstance(meaning, str):
            texts = [meaning.format(heard=heard, **{idea: heard.value(idea) for idea in heard.found})]
        else:
            texts = meaning(heard)
        if step.conditions:
            texts = self._with_conditions(step, heard, texts)
        if step.is_fallback and any(isinstance(order, PlotStep) for text in texts for order in self._orders(text)):
            raise Refusal("A plot is always flown, so it cannot follow “otherwise”. Give a goal, such as: intercept S1")
        if step.is_fallback and texts == ["hold fire"] and earlier and isinstance(last := earlier[-1], Fire):
            # Fire with a limit is held anyway while the limit is not met.
            texts = [] if last.when and not last.weapon else texts
        texts = [type(text)(f"{step.minutes} {text}") for text in texts] if step.minutes else texts
        for text in texts[:1]:
            self._orders(text)
        return texts

    def _with_conditions(self, step: Step, heard: Heard, texts: list[str]) -> list[str]:
        orders = [order for text in texts for order in self._orders(text)]
        # A ship flees because of its own state, whichever enemy was named before.
        about = None if texts == ["flee"] else self.listener.mentioned
        if any(each.meaning is lost for each in step.conditions):
            # In `if it dies, fire at S2`, the one that dies was named before.
            about = self.mentioned_before or about
        tests = [each.meaning(Heard(self.view, heard.craft, each.found, about, orders[:1])) for each in step.conditions]
        if not orders or any(isinstance(text, Instead) for text in texts):
            if step.clause.meaning is second_choice and all(map(ends_a_target, tests)):
                return texts
            raise Refusal(f"{quote(self.clauses.source(step.clause.terms))} cannot take a condition there.")
        until = any(condition.marker == "until" for condition in step.conditions)
        texts = conditional(heard, {text: self._orders(text)[0] for text in texts}, tests, until=until)
        is_only = any("only" in term.word for each in (step.clause, *step.conditions) for term in each.terms)
        holds = [hold for text in texts for hold in held_back(self._orders(text)[0])] if is_only else []
        return [*holds, *texts]

    def _give(self, address: Address, texts: dict[str, list[str]], unable: dict[str, Refusal], source: str) -> None:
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
                    unable[tag] = CannotObey(why)
                    break
        if not unable:
            return
        first = next(iter(unable.values()))
        why = str(first).rstrip(".")
        if not self.guessing and len(unable) == len(address.tags):
            raise Refusal(f"{why}." if isinstance(first, NotAllowed) else f"{quote(source)} will not do: {why}.")
        more = f", and {len(unable) - 1} more cannot either" if len(unable) > 1 else ""
        self.notes.append(PassedOver(f"Not all take {quote(source)}: {why}{more}."))


def _guessed(reader: ClauseReader, sentence: list[Term], left_out: list[Term]) -> list[Clause]:
    """Reads what is left without the terms that fit nowhere, unless that could be the opposite of what was meant."""
    if ideas_in(sentence) & {"not", "except", "clear", "quash"} or ideas_in(left_out) & NEVER_GUESSED:
        return []
    clauses = divide(reader, [term for term in sentence if term not in left_out])
    kept = [each for each in clauses if each.role != "left out"]
    enemies = [term for term in left_out if "ENEMY" in term.ideas]
    if enemies and any(not term.ideas for term in left_out) and [each.role for each in kept] == ["address"]:
        # An unknown verb before an enemy is most likely an attack.
        return [*kept, Clause("order", enemies[:1], {"ENEMY": enemies[:1]}, attack)]
    return [] if enemies else kept


def _in_place_of(line: Line, text: str) -> str:
    if len(line.orders) > 1 or line.orders[0].trigger or line.orders[0].minutes:
        raise Refusal(f"I cannot tell how to add that to {quote(line.text)}. Give it as one order.")
    return str(text)
