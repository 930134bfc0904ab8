"""A campaign's state. `World` is what everyone knows, and each `Side` what one side alone knows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import ceil
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct, field

from engine.campaign.model.format import Approach, Chapter, Ground, Settings, Stance, WarAim
from engine.campaign.model.special_rules import SpecialRules
from engine.common.refusal import Refusal
from engine.model.notes import CampaignCode, Note, nested
from engine.model.relations import Relations
from engine.model.ship_classes import ShipClass
from engine.model.upgrades import FORMAT, Format
from engine.reports.notes import words_of
from engine.scenarios.format import Scenario
from engine.shipyard.catalogue import Catalogue
from engine.travel.jumps import Jump
from engine.travel.stars import Place, Routes, Stars, ways_from
from engine.vessels.vessel import Vessel

Verb = Literal["jump", "risk", "chart", "probe", "repair", "resupply", "hold", "enter", "coast", "turn"]
Cause = Literal["battle", "jump", "stranded", "drone"]


class FleetOrder(Struct, frozen=True, omit_defaults=True):
    verb: Verb
    to: str = ""
    hours: int | None = None
    confirmed: bool = False  # a jump that can lose the fleet is made only if it is (B12)
    rate: int = 1  # boxes a day, on a map in days
    rounds: int = 1  # that a hold or a coast has still to last

    @property
    def moves(self) -> bool:
        return self.verb in ("jump", "risk", "chart")

    @property
    def leads_on(self) -> bool:
        """Returns whether it changes where the fleet's next order starts."""
        return self.moves or self.verb in ("enter", "turn")


class Voyage(Struct, frozen=True):
    start: Place
    to: str
    jump: Jump
    due: int  # the round in which it ends
    # On a map in days the route has a box for each of the jump's light-years.
    box: int = 0  # how many it has covered
    rate: int = 1  # boxes a day
    coasting: bool = False


class DeepSpace(NamedTuple):
    at: Place
    left: str  # the system that the fleet was in last


Origin = str | DeepSpace
# The origin of a reserve, and of a fleet whose place of entry has yet to be rolled.
OFF_MAP = ""


class Fleet(Struct, omit_defaults=True):
    name: str
    ships: list[Vessel]
    at: str  # the system that it is in, or was in last
    orders: list[FleetOrder] = []  # in the order that they will be carried out
    voyage: Voyage | None = None
    lost: bool = False  # the voyage was a misjump, and where it ended is not yet known
    deep: Place | None = None  # where it has found itself to be
    stance: Stance = "attack"
    approach: Approach | None = None  # its speed as a battle opens, if not the usual one
    ground: Ground = "planet"  # where it meets an attack on its system
    target: str = ""  # the planet that it attacks, if its captain named one
    fights_all: bool = False  # none of its battles is settled at once
    stood_off: str = ""  # the system where its last battle decided nothing, and where it starts no other
    retreating: bool = False  # it has withdrawn or been beaten, and falls back as the round closes
    reserve: bool = False  # it is off the map

    @property
    def system(self) -> str | None:
        return None if self.voyage or self.deep or self.reserve else self.at

    @property
    def has_station(self) -> bool:
        return any(vessel.is_station for vessel in self.ships)

    @property
    def origin(self) -> Origin:
        """Returns where its next order starts."""
        if self.voyage:
            return self.voyage.to
        if self.reserve:
            return OFF_MAP
        return DeepSpace(self.deep, self.at) if self.deep else self.at


class Build(Struct, frozen=True):
    system: str
    vessel: Vessel
    price: int
    ordered: int
    due: int


class Probe(Struct, frozen=True):
    origin: str
    to: str
    due: int


class Entry(Struct, frozen=True, array_like=True):
    round: int
    credits: int
    note: Note


class News(Struct, frozen=True, array_like=True):
    round: int
    note: Note

    @property
    def text(self) -> str:
        return words_of(self.note)


class Obstacle(Refusal):
    """This refusal can also arise while a round is played, so it carries a note that the news can keep."""

    def __init__(self, code: CampaignCode, /, **figures: object) -> None:
        self.note = Note(code, figures)
        super().__init__(words_of(self.note))

    @property
    def figure(self) -> object:
        """Returns its note as a figure of another."""
        return nested(self.note)

    def __reduce__(self) -> tuple[type[Refusal], tuple[str]]:
        """Only the message is needed outside the process that plays the round."""
        return Refusal, (str(self),)


class RoundLog(Struct, omit_defaults=True):
    """This is one side's record of one past round, or the public's."""

    news: list[News] = []
    ledger: list[Entry] = []


class FleetSighting(Struct, frozen=True):
    round: int
    system: str
    side: str
    classes: list[str]
    strength: int
    # These are known only in a war without fog.
    fleet: str = ""
    voyage: Voyage | None = None
    reserve: bool = False
    garrison: bool = False  # it is a station, or a militia at home
    points: int = 0


class Loss(Struct, frozen=True, omit_defaults=True):
    """This ship is gone. Only its own side knows of one that was lost in a jump, until the campaign is over."""

    round: int
    side: str
    name: str
    class_name: str
    kind: str
    how: Cause
    system: str
    battles: int = 0
    kills: int = 0
    militia: bool = False
    replaced: bool = False


class Side(Struct, omit_defaults=True):
    name: str
    astrogator: int
    credits: int = 0
    ledger: list[Entry] = []
    fleets: list[Fleet] = []
    builds: list[Build] = []
    probes: list[Probe] = []
    routes: Routes = {}  # that it has charted for itself
    sightings: list[FleetSighting] = []
    news: list[News] = []
    numbered: dict[str, int] = {}  # how many ships it has named for each class, so no lost ship's name comes back
    delegates: bool = False  # it leaves its battles to the computer
    retreat: int = 0  # the number of its secret condition, from 1, if its special rules have any
    losses: list[Loss] = []

    def vessels(self) -> Iterator[Vessel]:
        return (vessel for fleet in self.fleets for vessel in fleet.ships)

    def present(self, system: str) -> list[Vessel]:
        return [vessel for fleet in self.fleets if fleet.system == system for vessel in fleet.ships]

    def add_to_ledger(self, round_: int, credits: int, note: Note) -> None:
        """Credits change only here, so the ledger and its past pages add up to them."""
        if credits:
            self.credits += credits
            self.ledger.append(Entry(round_, credits, note))

    def remove_ships(self, names: set[str]) -> None:
        """Takes ships off the list, and any fleet that is left empty."""
        for fleet in self.fleets:
            fleet.ships = [vessel for vessel in fleet.ships if vessel.name not in names]
        self.drop_empty_fleets()

    def drop_empty_fleets(self) -> None:
        self.fleets = [fleet for fleet in self.fleets if fleet.ships]


# What the public has in place of a side's secrets. Nothing writes to it.
NOBODY = Side("", 1)


class CampaignResult(Struct, frozen=True):
    winner: str | None
    why: Note
    allies: tuple[str, ...] = ()  # who win together with the winner (G11)


class World(Struct, kw_only=True):
    title: str
    briefing: str
    settings: Settings
    catalogue: Catalogue
    stars: Stars
    classes: dict[str, ShipClass]  # the campaign file's own
    sides: list[str]
    relations: Relations = Relations()
    out: list[str] = []
    holders: dict[str, str] = {}  # by system
    victory: tuple[WarAim, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    points: dict[str, int] = {}  # in a series
    round: int = 1
    day: int = 0
    fronts: dict[str, list[str]] = {}  # the sides in each battle that is being fought, by system
    prices: dict[str, int] = {}  # of stock classes, where the campaign has its own
    news: list[News] = []
    outcome: CampaignResult | None = None
    excused: list[str] = []  # the sides that have nothing to decide in this round
    last_asked: dict[str, int] = {}  # the last round played for which each side was awaited
    special_rules: dict[str, SpecialRules] = {}  # by side
    in_sight: list[FleetSighting] = []  # every fleet as the last round left it, in a war without fog

    def special(self, side: str) -> SpecialRules:
        return self.special_rules.get(side) or SpecialRules()

    def start_circles(self, side: str) -> list[str]:
        return [name for name, system in self.stars.systems.items() if system.start_circle == side]

    @property
    def in_days(self) -> bool:
        return self.settings.travel == "days"

    @property
    def round_word(self) -> str:
        return "day" if self.settings.round_days == 1 else "round"

    def arrival(self, round_: int) -> dict[str, object]:
        """Returns a round as a note's figure."""
        return {"in_days": self.round_word == "day", "round": round_}

    def when(self, round_: int) -> str:
        return f"{'on' if self.settings.round_days == 1 else 'in'} {self.round_word} {round_}"

    @property
    def awaited(self) -> list[str]:
        return [side for side in self.playing if side not in self.excused]

    def news_since(self, side: str) -> int:
        """Returns the first round that was played after the side last gave orders."""
        return self.last_asked.get(side, self.round - 1)

    @property
    def on_the_map(self) -> list[str]:
        return [side for side in self.sides if side not in self.out]

    @property
    def playing(self) -> list[str]:
        """Returns the sides that give orders and can win, which neutrals do not."""
        return [side for side in self.on_the_map if side not in self.relations.neutrals]

    def can_take(self, side: str, system: str) -> bool:
        """Only a system that lies open, or is an enemy's, changes hands."""
        return system not in self.holders or self.relations.hostile(side, self.holders[system])

    @property
    def first_kept_round(self) -> int:
        """Returns the first round whose news and ledger are in the state. Older pages are kept apart from it."""
        return min([self.round - 1, *map(self.news_since, self.playing)])

    def players_of(self, sides: Iterable[str]) -> dict[str, str]:
        """Returns the campaign's side for each side of a battle in this round. Only a series' may differ in name."""
        plays = self.chapters[self.round - 1].plays if self.chapters else {}
        return {side: plays.get(side, side) for side in sides}

    def is_aim_of(self, side: str, aim: WarAim) -> bool:
        return aim.side is None or self.relations.allied(side, aim.side)

    def held(self, side: str) -> list[str]:
        return [system for system in self.stars.systems if self.holders.get(system) == side]

    def income(self, side: str) -> int:
        return sum(self.stars.systems[system].income for system in self.held(side)) if self.settings.money else 0

    def yards(self, side: str) -> list[str]:
        return [system for system in self.held(side) if self.stars.systems[system].yard and self.settings.money]

    def rounds_for(self, days: float) -> int:
        """Anything that is done takes at least the round."""
        return max(1, ceil(days / self.settings.round_days))

    def tell(self, code: CampaignCode, /, **figures: object) -> None:
        self.news.append(News(self.round, Note(code, figures)))


class Force(NamedTuple):
    side: str
    at: Place
    ships: int


class Frame(Struct, frozen=True, array_like=True):
    """This is the position after one round, for the replay that closes the campaign."""

    round: int
    holders: dict[str, str]
    forces: list[Force]
    battles: list[str]  # the systems


class CampaignView(Struct, frozen=True):
    """A view holds all that one side knows, or with no side the public. It shares records with its campaign."""

    world: World
    own: Side
    battle_losses: tuple[Loss, ...] = ()  # of every side, since the outcome of a battle is public

    def tell(self, code: CampaignCode, /, **figures: object) -> None:
        self.own.news.append(News(self.world.round, Note(code, figures)))

    def make_known(self, code: CampaignCode, /, **figures: object) -> None:
        """Tells of something that the side has done. Without fog, everyone hears of it."""
        (self if self.world.settings.fog else self.world).tell(code, side=self.own.name, **figures)

    def add_to_ledger(self, credits: int, note: Note) -> None:
        self.own.add_to_ledger(self.world.round, credits, note)

    def probed(self, origin: str) -> list[str]:
        """Returns where probes have answered from, on routes that are not yet charted."""
        answered = (probe.to for probe in self.own.probes if probe.origin == origin and probe.due < self.world.round)
        return [to for to in answered if to not in self.routes()[origin]]

    def ways_back(self, left: str) -> list[str]:
        """Returns the systems that count as probed from deep space, for a fleet that left this one (B12)."""
        return [left, *self.routes()[left], *self.probed(left)]

    def routes(self) -> Routes:
        """No route leads into another side's start circle."""
        stars = self.world.stars
        closed = {name for name, system in stars.systems.items() if system.start_circle not in (None, self.own.name)}
        known = {name: public | self.own.routes.get(name, {}) for name, public in stars.routes.items()}
        return {name: {to: ends[to] for to in ends if to not in closed} for name, ends in known.items()}

    def ways(self, origin: str) -> dict[str, list[str]]:
        """Returns the stops on the quickest way to each system in reach, nearest first."""
        return ways_from(self.routes(), origin, by_length=self.world.in_days)

    def length_of(self, origin: str, stops: list[str]) -> int:
        return sum(self.world.stars.light_years(start, end) for start, end in pairwise([origin, *stops]))


class Campaign(Struct, kw_only=True):
    format: Format = FORMAT
    secret: str
    earlier_secrets: list[str] = []  # that were replaced because they may have become known
    world: World
    sides: dict[str, Side]
    # For each battle, this gives the side and the name behind each tag.
    lineups: dict[str, dict[str, tuple[str, str]]] = field(name="musters", default_factory=dict)
    awarded: dict[int, int] = {}  # XP, by character, in the round that was played last
    unpaid: dict[int, int] = {}  # XP, by character, from battles that were settled and are not yet on its sheet
    frames: list[Frame] = []
    scenarios: dict[str, Scenario] = {}  # a series' own, which may hold secrets
    overpaid: dict[int, int] = {}  # XP, by character, that an undo could not take back because it was spent
    changes: list[Note] = []  # what is public of each edit and concession since the last round was played

    def rekey(self, secret: str) -> None:
        if secret != self.secret:
            self.earlier_secrets.append(self.secret)
            self.secret = secret

    def view(self, side: str | None) -> CampaignView:
        lost = tuple(loss for each in self.sides.values() for loss in each.losses if loss.how == "battle")
        return CampaignView(self.world, self.sides[side] if side else NOBODY, lost)

    def ships_in_battle(self, system: str) -> dict[str, Vessel]:
        """Returns the ships in the battle at a system, by tag."""
        vessels = {(name, vessel.name): vessel for name, side in self.sides.items() for vessel in side.vessels()}
        return {tag: vessels[known_as] for tag, known_as in self.lineups[system].items()}

    def take_old_pages(self) -> dict[tuple[str, int], RoundLog]:
        """Takes out the old pages, by side and round, so that a long campaign is no larger than a new one."""
        pages, first = defaultdict[tuple[str, int], RoundLog](RoundLog), self.world.first_kept_round
        keepers: dict[str, World | Side] = {NOBODY.name: self.world, **self.sides}
        for name, keeper in keepers.items():
            while keeper.news and keeper.news[0].round < first:
                pages[name, keeper.news[0].round].news.append(keeper.news[0])
                del keeper.news[0]
        for name, side in self.sides.items():
            while side.ledger and side.ledger[0].round < first:
                pages[name, side.ledger[0].round].ledger.append(side.ledger[0])
                del side.ledger[0]
        return pages


_encoder, _decoder = msgspec.json.Encoder(), msgspec.json.Decoder(Campaign)


def save(campaign: Campaign) -> bytes:
    return _encoder.encode(campaign)


def load(snapshot: bytes) -> Campaign:
    return _decoder.decode(snapshot)
