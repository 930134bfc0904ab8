"""Follows a sheet's clauses, and gives each order its ships, its minutes and its conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.advice.plain.clauses import Clause, ClauseReader
from engine.advice.plain.conditions import lost
from engine.advice.plain.terms import Term
from engine.advice.plain.word_order import REFRAINING
from engine.common.refusal import Refusal, quote
from engine.common.text import listing
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.orders.merging import MOST_ORDERS, PassedOver

MOST_REPEATS = 10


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
    is_fallback: bool = False  # It follows `otherwise`.


@dataclass
class Sentence:
    """What has been read of one sentence."""

    clauses: list[Clause]
    steps: list[Step] = field(default_factory=list)
    heading: list[Term] = field(default_factory=list)
    leading: list[Clause] = field(default_factory=list)  # These conditions govern the orders still to come.
    governing: list[Clause] = field(default_factory=list)  # A condition after `and` joins these.
    minutes: str = ""
    has_used_leading: bool = False
    is_fallback: bool = False
    names_ships: bool = False

    def role_at(self, place: int) -> str | None:
        return self.clauses[place].role if 0 <= place < len(self.clauses) else None

    def has_orders_after(self, place: int) -> bool:
        return any(later.role in ("order", "ditto") for later in self.clauses[place + 1 :])


def _refrains(clause: Clause) -> bool:
    return any(term.ideas.keys() & REFRAINING for term in clause.terms)


class Listener:
    def __init__(self, view: View, fleet: dict[str, Craft], reader: ClauseReader) -> None:
        self.view, self.fleet, self.reader = view, fleet, reader
        self.everyone = [tag for tag, craft in fleet.items() if isinstance(craft, Ship)]
        self.notes: list[str] = []
        self.address: Address | None = None
        self.addressed: set[str] = set()
        self.written: list[Step] = []
        self.friends: list[str] = []  # The sheet has named these ships of the side, in turn.
        self.mentioned: str | None = None
        self.waiting = False  # Ships have been addressed, and given no order yet.

    def steps(self, clauses: list[Clause]) -> list[Step]:
        sentence = Sentence(clauses)
        for place, clause in enumerate(clauses):
            match clause.role:
                case "address":
                    self._hear_address(sentence, place)
                case "remark":
                    self.hear_remark(clause)
                case "ditto":
                    self._hear_ditto(sentence, clause)
                case "repeat":
                    self._repeat(sentence, clause)
                case "otherwise":
                    if not any(step.conditions for step in [*self.written, *sentence.steps][-3:]):
                        raise NotUnderstood("No condition comes before “otherwise”.")
                    sentence.leading, sentence.is_fallback = [], True
                case "minutes":
                    sentence.minutes = clause.minutes
                    if sentence.steps and not sentence.has_orders_after(place):
                        sentence.steps[-1].minutes = clause.minutes
                case "condition":
                    self._hear_condition(sentence, place)
                case _:
                    self._hear_order(sentence, clause)
        if sentence.leading and not sentence.has_used_leading:
            raise NotUnderstood(f"No order follows {quote(self.reader.source(sentence.leading[0].terms))}.")
        return sentence.steps

    def _repeat(self, sentence: Sentence, clause: Clause) -> None:
        """The count is of all the times, the first included."""
        times = clause.found["NUMBER"][0].ideas["NUMBER"]
        if times not in range(2, MOST_REPEATS + 1) or not sentence.steps:
            raise NotUnderstood(
                f"Put “do that 3 times” after the steps in its sentence, for up to {MOST_REPEATS} times."
            )
        once = [step for step in sentence.steps if step.address is self.address]
        for _ in range(int(times) - 1):
            sentence.steps += once
        if len(sentence.steps) > MOST_ORDERS:
            raise Refusal(f"A ship takes at most {MOST_ORDERS} orders and plot steps.")

    def _hear_address(self, sentence: Sentence, place: int) -> None:
        """Ships that are named only after their orders take those, as in `fire, Pelor`."""
        sentence.heading += sentence.clauses[place].found["ships"]
        if sentence.role_at(place + 1) == "address":
            return
        last = sentence.steps[-1] if sentence.steps else None
        if last and last.clause.ships is last.clause.terms[-1] and not sentence.has_orders_after(place):
            # In `torpedoes on Venom from Pelor and Resolute`, the list goes on.
            last.address = self.address = self._named([last.clause.terms[-1], *sentence.heading])
            return
        is_joined = sentence.heading[0].pause == "and" and sentence.has_used_leading
        if is_joined and sentence.leading:
            raise Refusal("Say which ships that condition is for. Give each its own sentence, or list them together.")
        if self.waiting and not sentence.names_ships:
            raise NotUnderstood("Some ships there have no order. List ships together, as in: U1, U2 flee")
        self.address, sentence.heading = self._named(sentence.heading), []
        self.waiting = sentence.has_orders_after(place) or sentence.names_ships or not sentence.steps
        if sentence.steps and sentence.names_ships and not sentence.has_orders_after(place):
            raise NotUnderstood(f"No order follows {quote(self.reader.source(sentence.clauses[place].terms))}.")
        for step in sentence.steps:
            if not self.waiting or step.address is None:
                step.address = self.address
        sentence.names_ships = True
        if sentence.has_used_leading:
            sentence.leading, sentence.minutes, sentence.has_used_leading = [], "", False

    def _hear_condition(self, sentence: Sentence, place: int) -> None:
        """A condition governs the order that it follows without a pause, or else those after it."""
        clause, steps, orders_follow = sentence.clauses[place], sentence.steps, sentence.has_orders_after(place)
        follows_order = sentence.role_at(place - 1) in ("order", "ditto")
        # In `close, no closer than 5, fire`, a figure with no `if` qualifies what came before it.
        qualifies = clause.marker == "at" and clause.has("SIGN") and not clause.has("round")
        trails = steps and (not orders_follow or (follows_order and (qualifies or not clause.pause)))
        goes_on = orders_follow and sentence.clauses[place + 1].pause == "then"
        goes_on = goes_on and bool(steps) and not _refrains(steps[-1].clause)
        if clause.marker == "until" and (goes_on or (orders_follow and "wait" in clause.opening.word)):
            # In `attack until your hull is 10, then run` and `wait until turn 3 to run`, it starts the later order.
            clause, trails = replace(clause, marker="if"), False
        if clause.marker != "and" and trails:
            sentence.governing = steps[-1].conditions
        elif clause.marker != "and":
            sentence.governing = sentence.leading = [] if sentence.has_used_leading else sentence.leading
            sentence.has_used_leading = False
        sentence.governing.append(clause)
        # A ship that is lost cannot be the one to act.
        about = [] if clause.meaning is lost else clause.found.get("FRIEND", [])
        about = [*about, *clause.found.get("all", ())]
        if about and not sentence.names_ships and self.address is None:
            self.address = self._named(about)
            for step in steps:
                step.address = self.address
        elif about and not (sentence.names_ships or self.waiting or sentence.role_at(place + 1) == "address"):
            raise Refusal(f"Say which ship is to act {quote(self.reader.source(clause.terms))}.")

    def _hear_order(self, sentence: Sentence, clause: Clause) -> None:
        if clause.ships:
            inner = self._named([clause.ships])
            if self.waiting and self.address and inner.tags != self.address.tags:
                raise Refusal(f"I cannot tell which ship {quote(self.reader.source(clause.terms))} is for.")
            self.address, sentence.names_ships = inner, True
            for step in sentence.steps:
                step.address = step.address or inner
        if self.address is None and any("we" in term.ideas for each in sentence.clauses for term in each.terms):
            self.address = Address(self.everyone, is_group=True)
        if "MINUTES" in clause.terms[0].ideas:
            sentence.minutes = clause.minutes
        sentence.steps.append(Step(clause, self.address, clause.minutes or sentence.minutes, list(sentence.leading)))
        sentence.steps[-1].is_fallback = sentence.is_fallback
        self.waiting, sentence.has_used_leading = False, True

    def address_of(self, tags: Sequence[str], *, is_group: bool) -> Address:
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
        return self.address_of(tags, is_group=is_group)

    def _hear_ditto(self, sentence: Sentence, clause: Clause) -> None:
        """`Same for Dagger` copies the last ships' orders, and `same as Pelor` those of that ship."""
        given = [*self.written, *sentence.steps]
        like = {tag for term in clause.found.get("like", ()) for tag in term.ideas.get("FRIEND", ())}
        given = [step for step in given if not like or (step.address and like <= set(step.address.tags))]
        if not given:
            raise NotUnderstood("No order comes before “the same”. Standing orders hold without being sent again.")
        if clause.found.get("ships"):
            self.address = self._named(clause.found["ships"])
        sentence.steps += [replace(step, address=self.address) for step in given if step.address is given[-1].address]
        self.waiting, sentence.names_ships = False, True

    def hear_remark(self, remark: Clause) -> None:
        """A remark may still name the ship that the next order is for, or about."""
        self.notes.append(PassedOver(f"I took {quote(self.reader.source(remark.terms))} as a remark, not an order."))
        for term in remark.terms:
            if "ENEMY" in term.ideas:
                self.mentioned = term.ideas["ENEMY"][0]
            elif "FRIEND" in term.ideas and self.address is None:
                self.address = self._named([term])
            elif "FRIEND" in term.ideas:
                self.friends.append(term.ideas["FRIEND"][0])
