"""Follows a sheet's clauses, and gives each order its ships, its minutes and its conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.advice.plain.clauses import Clause, Divider
from engine.advice.plain.terms import Term
from engine.common.refusal import Refusal, quote
from engine.common.text import listing
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.orders.merging import MOST_ORDERS, PassedOver

MOST_REPEATS = 10
REFRAINING = {"not", "hold", "save", "ceasefire"}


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
    names_ships: bool = False

    def role_at(self, place: int) -> str | None:
        return self.clauses[place].role if 0 <= place < len(self.clauses) else None

    def has_orders_after(self, place: int) -> bool:
        return any(later.role in ("order", "ditto") for later in self.clauses[place + 1 :])


def _refrains(clause: Clause) -> bool:
    return any(term.ideas.keys() & REFRAINING for term in clause.terms)


class Listener:
    def __init__(self, view: View, fleet: dict[str, Craft], divider: Divider) -> None:
        self.view, self.fleet, self.divider = view, fleet, divider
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
                    self._hear_remark(clause)
                case "ditto":
                    self.address = self._named(clause.found["ships"]) if clause.found["ships"] else self.address
                    sentence.steps += [replace(step, address=self.address) for step in self._last_given(sentence.steps)]
                    self.waiting, sentence.names_ships = False, True
                case "repeat":
                    self._repeat(sentence, clause)
                case "minutes":
                    sentence.minutes = clause.minutes
                    if sentence.steps and not sentence.has_orders_after(place):
                        sentence.steps[-1].minutes = clause.minutes
                case "condition":
                    self._hear_condition(sentence, place)
                case _:
                    self._hear_order(sentence, clause)
        if sentence.leading and not sentence.has_used_leading:
            raise NotUnderstood(f"No order follows {quote(self.divider.source(sentence.leading[0].terms))}.")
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
        if self.waiting and not sentence.names_ships:
            raise NotUnderstood("Some ships there have no order. List ships together, as in: U1, U2 flee")
        self.address, sentence.heading = self._named(sentence.heading), []
        self.waiting = sentence.has_orders_after(place) or sentence.names_ships or not sentence.steps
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
        trails = steps and (not orders_follow or (follows_order and not clause.pause))
        goes_on = orders_follow and sentence.clauses[place + 1].pause == "then" and clause.terms[0].word != "unless"
        if clause.marker == "until" and goes_on and steps and not _refrains(steps[-1].clause):
            # In `attack until your hull is 10, then run`, the condition starts the second order.
            clause, trails = replace(clause, marker="if"), False
        if clause.marker != "and" and trails:
            sentence.governing = steps[-1].conditions
        elif clause.marker != "and":
            sentence.governing = sentence.leading = [] if sentence.has_used_leading else sentence.leading
            sentence.has_used_leading = False
        sentence.governing.append(clause)
        about = [*clause.found.get("FRIEND", ()), *clause.found.get("all", ())]
        if about and not sentence.names_ships and self.address is None:
            self.address = self._named(about)
            for step in steps:
                step.address = self.address
        elif about and not (sentence.names_ships or self.waiting or sentence.role_at(place + 1) == "address"):
            raise Refusal(f"Say which ship is to act {quote(self.divider.source(clause.terms))}.")

    def _hear_order(self, sentence: Sentence, clause: Clause) -> None:
        if clause.ships:
            inner = self._named([clause.ships])
            if self.waiting and self.address and inner.tags != self.address.tags:
                raise Refusal(f"I cannot tell which ship {quote(self.divider.source(clause.terms))} is for.")
            self.address, sentence.names_ships = inner, True
        if self.address is None and any("we" in term.ideas for each in sentence.clauses for term in each.terms):
            self.address = Address(self.everyone, is_group=True)
        if "MINUTES" in clause.terms[0].ideas:
            sentence.minutes = clause.minutes
        sentence.steps.append(Step(clause, self.address, clause.minutes or sentence.minutes, list(sentence.leading)))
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

    def _last_given(self, steps: list[Step]) -> list[Step]:
        if not (given := [*self.written, *steps]):
            raise NotUnderstood("No order comes before “the same”. Standing orders hold without being sent again.")
        return [step for step in given if step.address is given[-1].address]

    def _hear_remark(self, remark: Clause) -> None:
        """A remark may still name the ship that the next order is for, or about."""
        self.notes.append(PassedOver(f"I took {quote(self.divider.source(remark.terms))} as a remark, not an order."))
        for term in remark.terms:
            if "ENEMY" in term.ideas:
                self.mentioned = term.ideas["ENEMY"][0]
            elif "FRIEND" in term.ideas and self.address is None:
                self.address = self._named([term])
            elif "FRIEND" in term.ideas:
                self.friends.append(term.ideas["FRIEND"][0])
