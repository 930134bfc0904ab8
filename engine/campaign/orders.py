"""Reads a sheet of fleet orders, such as `Strike: resupply, jump Zebulon; build frigate`."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import cast

from engine.campaign import dockyard, voyages
from engine.campaign.crews import Characters
from engine.campaign.forces import Designs, class_names, fleet_named, model_named, new_fleet, unused, vessel_named
from engine.campaign.state import Campaign, CampaignView, Fleet, FleetOrder, Verb
from engine.campaign.wording import build_line, plan_lines
from engine.common.refusal import Refusal, quote
from engine.common.text import listing
from engine.common.user_input import fold, pick, plain
from engine.travel.stars import Place

LONGEST_SHEET = 4000
LONGEST_ORDER = 1000
MOST_ORDERS = 100
MOST_QUEUED = 8

_WORDS = "jump risk chart probe hold repair resupply build cancel join split rename"
_SYNONYMS = {
    "go": "jump",
    "move": "jump",
    "stay": "hold",
    "wait": "hold",
    "clear": "hold",
    "rearm": "resupply",
    "detach": "split",
}
VERBS = {verb: verb for verb in _WORDS.split()} | _SYNONYMS
IN_PLACE = ("hold", "repair", "resupply")
EXAMPLES = "Write orders like: Strike: resupply, jump Zebulon; build frigate at Prenglar."

_NEXT_VERB = re.compile(rf"(?:, ?(?:and |then )*| (?:and |then )+)(?=(?:{'|'.join(VERBS)}|send)\b)", re.IGNORECASE)
_VERB = re.compile(
    r"(?:send (?:a )?)?(\w+)(?:(?<=risk)(?: a)? jump\b|(?<=chart)(?: a)?(?: new)? route\b)?(?: to\b)?", re.IGNORECASE
)
_HOURS = re.compile(r"(.+?),? (?:at |in |with )?([0-9]{1,3}) ?(?:h|hrs?|hours?)", re.IGNORECASE)
_BUILD = re.compile(
    r"(?:([0-9]{1,2}) ?x? |an? )?(.+?)(?: at (.+?))?(?: (?:named|called) (.+?))?(?: at (.+))?", re.IGNORECASE
)


def give(campaign: Campaign, side: str, text: str, designs: Designs, characters: Characters) -> list[str]:
    """Carries a sheet into the side's record, whole or not at all, and returns it in plain words."""
    if campaign.world.chapters:
        raise Refusal("A series has no fleet orders. Say that you are ready, and its next battle opens.")
    if len(text) > LONGEST_SHEET:
        raise Refusal(f"A sheet holds at most {LONGEST_SHEET:,} characters. Send it in parts.")
    reader = _Reader(CampaignView(campaign.world, deepcopy(campaign.sides[side])), designs)
    clauses = list(_clauses(text))
    if not 0 < len(clauses) <= MOST_ORDERS:
        raise Refusal(f"A sheet holds 1 to {MOST_ORDERS} orders. {EXAMPLES}")
    for subject, words in clauses:
        try:
            reader.read(subject, words)
        except Refusal as refusal:
            raise Refusal(f"{quote(words)}: {refusal} Nothing on the sheet was saved.") from None
    campaign.sides[side] = reader.view.own
    ordered = [fleet for fleet in reader.view.own.fleets if reader.has_ordered(fleet)]
    for fleet in ordered:
        # A hold is a round's wait, which means nothing unless an order follows.
        while fleet.orders and fleet.orders[-1].verb == "hold":
            fleet.orders.pop()
    return reader.echo + [line for fleet in ordered for line in plan_lines(reader.view, fleet, characters)]


def _clauses(text: str) -> Iterator[tuple[str | None, str]]:
    """Each order, with the last subject that was named."""
    subject = None
    for part in re.split(r"[;\n\r]", plain(text)):
        named, colon, rest = " ".join(part.split()).rpartition(":")
        if ":" in named or len(part) > LONGEST_ORDER:
            raise Refusal(f"Put a semicolon or a new line before each fleet's name. {EXAMPLES}")
        subject = named.strip() if colon else subject
        yield from ((subject, words.strip(" .,")) for words in _NEXT_VERB.split(rest) if words.strip(" .,"))


class _Reader:
    def __init__(self, view: CampaignView, designs: Designs) -> None:
        self.view, self.designs = view, designs
        self.echo: list[str] = []
        self._ordered: list[Fleet] = []

    def has_ordered(self, fleet: Fleet) -> bool:
        return any(fleet is each for each in self._ordered)

    def read(self, subject: str | None, words: str) -> None:
        start = _VERB.match(words)
        if not start:
            raise Refusal(EXAMPLES)
        verb, rest = pick(start[1], VERBS, "order called"), words[start.end() :].strip()
        if verb == "build":
            self._build(subject, rest)
        elif verb == "cancel":
            self._cancel(rest)
        else:
            for fleet in self._fleets(subject):
                if verb in ("join", "split", "rename"):
                    {"join": self._join, "split": self._split, "rename": self._rename}[verb](fleet, rest)
                else:
                    self._queue(fleet, cast(Verb, verb), rest)

    def _fleets(self, subject: str | None) -> list[Fleet]:
        fleets = self.view.own.fleets
        if not fleets:
            raise Refusal("You have no fleet.")
        if subject is None and len(fleets) > 1:
            raise Refusal(f"Start with the fleet's name and a colon: {listing(fleet.name for fleet in fleets)}.")
        if subject is None or fold(subject) == "all":
            return list(fleets)
        named = [fleet_named(self.view.own, typed) for typed in subject.split(",")]
        return list({fleet.name: fleet for fleet in named}.values())

    def _queue(self, fleet: Fleet, verb: Verb, rest: str) -> None:
        """A fleet's first order on a sheet takes the place of all that it had."""
        if not self.has_ordered(fleet):
            self._ordered.append(fleet)
            fleet.orders = []
        if verb in IN_PLACE and fold(rest) not in ("", "here", "position"):
            raise Refusal(f"Nothing follows {verb}. To do it elsewhere, jump first: jump Prenglar, {verb}.")
        if len(fleet.orders) >= MOST_QUEUED:
            raise Refusal(f"A fleet holds at most {MOST_QUEUED} orders.")
        fleet.orders.append(FleetOrder(verb) if verb in IN_PLACE else self._journey(fleet, verb, rest))

    def _journey(self, fleet: Fleet, verb: Verb, rest: str) -> FleetOrder:
        if fleet.lost:
            raise Refusal(f"{fleet.name} is lost. It looks for its location each round, and can jump once it knows.")
        timed = _HOURS.fullmatch(rest) if verb == "risk" else None
        order = FleetOrder(
            verb, self.view.world.stars.named(timed[1] if timed else rest), int(timed[2]) if timed else None
        )
        origin = _origin(fleet)
        if verb == "risk" and order.hours is None:
            order = FleetOrder(verb, order.to, voyages.safest_hurry(self.view, origin, order.to))
        if order.hours is not None and order.hours not in voyages.HURRIES:
            raise Refusal("A risk jump takes 2 to 9 hours of plotting for each light-year.")
        if verb == "probe" and not isinstance(origin, str):
            raise Refusal("A probe is sent from a system.")
        if verb != "probe" and FleetOrder("repair") not in fleet.orders:
            voyages.require_mobile(fleet)
        voyages.next_jump(self.view, origin, order)
        return order

    def _build(self, subject: str | None, rest: str) -> None:
        world, stock = self.view.world, self.view.world.settings.stock_builds
        # A class's own name may hold a word such as `at`.
        whole = next((name for name in class_names(world, self.designs, stock) if rest in (name, f"1 {name}")), None)
        match = _BUILD.fullmatch("it" if whole else rest)
        if not match or (match[3] and match[5]):
            raise Refusal("Name a class, as in: build frigate at Prenglar named Pelor.")
        number, name = int(match[1] or 1), match[4]
        if number == 0 or (number > 1 and name):
            raise Refusal("Build at least one, and give a name to only one at a time.")
        model = model_named(world, whole or match[2], self.designs, stock)
        for _ in range(number):
            build = dockyard.lay_down(self.view, model, self._yard(match[3] or match[5], subject), name)
            self.echo.append(f"{build_line(build)}. Paid {build.price:,} Cr, leaving {self.view.own.credits:,}.")

    def _yard(self, typed: str | None, subject: str | None) -> str:
        """The one that is named, after `at` or before the colon, or else the best that has room."""
        world = self.view.world
        if typed or (subject and not self._names_fleets(subject)):
            return world.stars.named(typed or subject or "")
        yards = world.yards(self.view.own.name)
        if not yards:
            raise Refusal("You hold no system with a shipyard.")
        busy = [build.system for build in self.view.own.builds]
        return min(yards, key=lambda name: (busy.count(name) >= world.settings.slips, world.stars.systems[name].yard))

    def _names_fleets(self, subject: str) -> bool:
        """A system's name wins over a fleet's that only starts with it."""
        first = fold(subject.split(",")[0])
        if any(fold(name).startswith(first) for name in self.view.world.yards(self.view.own.name)):
            return False
        return first == "all" or any(fold(fleet.name).startswith(first) for fleet in self.view.own.fleets)

    def _cancel(self, rest: str) -> None:
        builds = {build.vessel.name: build for build in self.view.own.builds}
        if not rest:
            raise Refusal("Name the ship that is being built. To stop a fleet, tell it to hold.")
        build = pick(rest, builds, "ship being built called")
        dockyard.cancel(self.view, build)
        self.echo.append(f"{build.vessel.name} is cancelled, and {build.price:,} Cr are refunded.")

    def _join(self, fleet: Fleet, rest: str) -> None:
        other = fleet_named(self.view.own, re.sub("^with ", "", rest))
        self._transfer(fleet, [vessel.name for vessel in fleet.ships], other)

    def _split(self, fleet: Fleet, rest: str) -> None:
        match = re.fullmatch(r"(?:off )?(.+?)(?: (?:as|into|to) (.+))?", rest, re.IGNORECASE)
        if not match:
            raise Refusal("Name the ships, as in: split Pelor, Dagger as Scouts.")
        names = [vessel_named(fleet.ships, typed).name for typed in match[1].split(",")]
        own = self.view.own
        name = match[2] or unused(names[0], (each.name for each in own.fleets), 0)
        other = next((each for each in own.fleets if fold(each.name) == fold(name)), None)
        self._transfer(fleet, names, other or new_fleet(own, name, fleet.at))

    def _transfer(self, fleet: Fleet, names: list[str], other: Fleet) -> None:
        if other is fleet or not fleet.system or other.system != fleet.system:
            raise Refusal("Ships can pass only between two fleets that are in the same system.")
        other.ships += [vessel for vessel in fleet.ships if vessel.name in names]
        fleet.ships = [vessel for vessel in fleet.ships if vessel.name not in names]
        self.view.own.strike(set())
        self.echo.append(f"The fleet {other.name} now holds {listing((vessel.name for vessel in other.ships), 20)}.")

    def _rename(self, fleet: Fleet, rest: str) -> None:
        self.view.own.fleets = [each for each in self.view.own.fleets if each is not fleet]
        old, fleet.name = fleet.name, new_fleet(self.view.own, re.sub("^as ", "", rest), fleet.at).name
        self.view.own.fleets[-1] = fleet
        self.echo.append(f"{old} is now called {fleet.name}.")


def _origin(fleet: Fleet) -> str | Place:
    """Where the fleet will be when the orders that it has are done."""
    return next((order.to for order in reversed(fleet.orders) if order.moves), fleet.origin)
