"""Every claim of a report is true of the position shown and of the events that led to it."""

from itertools import pairwise
from typing import get_args

import pytest

from engine import referee
from engine.model.events import Announced, Arrived, Damaged, Fired, Gone, Launched, Noted, Repaired, Stressed, seen_by
from engine.reports import claims, standing
from engine.reports.moments import moments
from engine.reports.stops import ROWS, recap, report, rows
from engine.reports.telling import tell
from tests import staging

PACES = ("turn", "auto", "live")


class Truth:
    """Each method is named for a kind of claim, and checks it against the whole battle, secrets and all."""

    def __init__(self, battle, view, events):
        self.battle, self.view, self.events, self.ships = battle, view, events, battle.ships
        self.shots = {shot.number: shot for shot in self.of(Fired)}

    def of(self, kind, tag=None):
        return [event for event in self.events if isinstance(event, kind) and (tag is None or event.tag == tag)]

    def is_out(self, ship, job):
        if job in ("drive", "steering"):
            return ship.adf < ship.design.adf if job == "drive" else ship.mr < ship.design.mr
        return job in ship.faults or any(s.out and s.code == job for s in (*ship.weapons, *ship.defences.values()))

    def lost(self, claim):
        gone = claim.gone
        assert gone.tag not in self.battle.seekers if gone.seeker else self.ships[gone.tag].fate == "destroyed"
        if claim.icms:
            last = self.shots[self.of(Damaged, gone.tag)[-1].shot]
            assert (last.icms, last.tag, last.weapon, last.hit) == (claim.icms, gone.by, gone.cause, True)
        if claim.risk:
            assert any(each.roll <= each.chance == claim.risk for each in self.of(Stressed, gone.tag))

    def left(self, claim):
        for tag in claim.tags:
            assert tag not in self.battle.seekers if claim.first.seeker else self.ships[tag].fate == claim.first.fate

    def struck(self, claim):
        ship = self.ships[claim.tag]
        blows = [each for each in self.of(Damaged, ship.tag) if each.shot in claim.shots and each.cause in claim.causes]
        if None in claim.shots:
            assert 0 <= claim.points <= sum(each.points for each in blows)
        else:
            assert len(blows) == len(claim.shots) and claim.points == sum(each.points for each in blows)
        assert not claim.earlier or set(claim.shots) - set(self.shots)
        if claim.firers:
            assert set(claim.firers) == {self.shots[number].tag for number in claim.shots}
        if claim.icms:
            assert [self.shots[number].icms for number in claim.shots] == [claim.icms]
        for job in claim.broken:
            mark = {"drive": "ADF", "steering": "MR"}.get(job, job)
            assert ship.fate == "present" and self.is_out(ship, job)
            assert any(each.system == job or mark in each.effect or each.effect == "disastrous fire" for each in blows)

    def pending(self, claim):
        assert set(claim.firers) <= {hit.shot.firer for hit in self.battle.hits if hit.shot.target == claim.tag}
        assert 0 < claim.hits <= sum(hit.shot.target == claim.tag for hit in self.battle.hits)

    def foiled(self, claim):
        for shot in map(self.shots.get, claim.shots):
            assert (shot.hit, shot.target, shot.weapon) == (False, claim.tag, claim.weapon)
            assert claim.firer in (shot.tag, None)
            if claim.thanks_to != "luck":
                assert shot.roll <= shot.odds.total - shot.odds.modifiers[claim.thanks_to]

    def allmissed(self, claim):
        for side in claim.sides:
            assert {shot.hit for shot in self.of(Fired) if self.ships[shot.tag].side == side} == {False}

    def heldtogether(self, claim):
        assert any(each.roll > each.chance == claim.risk for each in self.of(Stressed, claim.tag))

    def mended(self, claim):
        done = [each for each in self.of(Repaired, claim.tag) if each.success]
        assert claim.hull <= sum(each.hull for each in done) and set(claim.jobs) <= {each.job for each in done}
        assert not any(self.is_out(self.ships[claim.tag], job) for job in claim.jobs)

    def sent(self, claim):
        assert {(tag, claim.by, claim.what) for tag in claim.tags} <= {(e.tag, e.by, e.what) for e in self.of(Launched)}

    def came(self, claim):
        assert all(self.of(Arrived, tag) and self.ships[tag].fate != "due" for tag in claim.tags)

    def did(self, claim):
        assert all(claim.note in [each.note for each in self.of(Noted, tag)] for tag in claim.tags)
        assert claim.tags or claim.note in [each.note for each in self.of(Announced)]

    def initiative(self, claim):
        assert (claim.turn, claim.side) == (self.battle.turn, self.battle.initiative)
        assert claim.moves_first in (None, self.battle.order_of_play[0] == claim.side)

    def shipstate(self, claim):
        ship = self.ships[claim.tag]
        assert (ship.fate, ship.hull, ship.design.hull) == ("present", claim.hull, claim.full)

    def fleetstate(self, claim):
        ships = [ship for ship in self.ships.values() if ship.side == claim.side and ship.tag in self.view.ships]
        left, lost = [s for s in ships if s.fate == "present" and not s.lost], [s for s in ships if s.lost]
        assert (claim.present, claim.lost) == (len(left), len(lost))
        share = 100 * sum(ship.hull for ship in left) / sum(ship.design.hull for ship in left + lost)
        assert 0 <= share - claim.hull_percent < 1
        for state in claim.worst:
            self.shipstate(state)

    def gap(self, claim):
        a, b = map(self.ships.get, claim.tags)
        geometry = self.view.geometry
        assert a.side != b.side and claim.range == geometry.range(a.at, b.at)
        (x, y), (u, v) = (geometry.xy(ship.at) for ship in (a, b))
        (dx, dy), (du, dv) = (geometry.xy(self.view.drift(ship)) for ship in (a, b))
        now, soon = (abs(complex(x - u + t * (dx - du), y - v + t * (dy - dv))) for t in (0, 1e-6))
        assert {"closing": soon < now, "opening": soon > now, "steady": abs(soon - now) < 1e-4}[claim.trend]
        armed = any(mount.rounds and not mount.out for ship in (a, b) for mount in ship.systems("T"))
        assert claim.torpedo_range == (armed and claim.range <= 4 * geometry.scale)

    def seekersloose(self, claim):
        assert set(claim.tags) <= set(self.battle.seekers)
        if claim.nearest:
            seeker, ship, gap = claim.nearest
            assert gap == self.view.geometry.range(self.battle.seekers[seeker].at, self.ships[ship].at)

    def fragile(self, claim):
        for ship in map(self.ships.get, claim.tags):
            assert ship.fate == "present" and 2 * ship.hull < ship.design.hull and (ship.adf or ship.mr)


def check(battle, side, events, *, by_turn=False):
    """Returns the kinds of claim that were checked."""
    view, seen = referee.view(battle, side), seen_by(events, side)
    found = moments(view, seen, by_turn=by_turn)
    assert all(seen[each.place].turn == each.turn for each in found)
    made = [*(each.claim for each in found), *standing.outlook(view)]
    made += [*standing.fleets(view), *standing.fleets(view, brief=True)]
    truth = Truth(battle, view, seen)
    for claim in made:
        getattr(truth, type(claim).__name__.lower())(claim)
    # Whatever is told is the wording of one of those claims, and no ship's loss is passed over.
    told = (recap if by_turn else report)(view, events)
    worded = [tell(view, claim) for claim in made]
    sunk = [gone.tag for gone in truth.of(Gone) if gone.fate == "destroyed" and not gone.seeker]
    if by_turn or not seen or seen[-1].turn - seen[0].turn <= 1:
        for line in (*told.headlines, *told.ships, *([] if view.result else told.outlook)):
            assert line.endswith(tuple(worded)) or line.startswith("Also lost")
    assert all(tag in " ".join(told.headlines) for tag in sunk)
    assert by_turn or rows(str(told).splitlines()) <= ROWS
    return set(map(type, made))


def check_battle(staged, side=None):
    kinds = check(staged.battles[-1], side, staged.all_events, by_turn=True)
    for battle, events in zip(staged.battles[1:], staged.events, strict=True):
        kinds |= check(battle, side, events)
    titles = [report(view, events).title for view, events in staged.stops(side=side)]
    assert not [one for one, other in pairwise(titles) if one == other]
    return kinds


@pytest.mark.parametrize("pace", PACES)
@pytest.mark.parametrize("rules", staging.RULES)
def test_every_claim_is_true(rules, pace):
    scenario = staging.fleets(5, gap=6, seed=PACES.index(pace))
    kinds = check_battle(staging.play(scenario, rules, turns=4, pace=pace, secret=f"{rules} {pace}"))
    assert {claims.Struck, claims.FleetState, claims.Gap} <= kinds


@pytest.mark.parametrize("side", [None, "UPF"])
def test_every_claim_is_true_where_ships_are_hidden(side):
    check_battle(staging.play(staging.fleets(4, gap=40), "vector", turns=6, options=("sensors",)), side)


def test_every_claim_is_true_among_allies_and_neutrals():
    check_battle(staging.play(staging.named("relief"), "newtonian", turns=9, secret="freshnewtonian"))


def test_the_bundled_battles_make_every_kind_of_claim_truly():
    kinds = set()
    for name, rules in (("the-stand", "classic"), ("duel", "miniatures"), ("ambush", "vector"), ("convoy", "classic")):
        kinds |= check_battle(staging.play(staging.named(name), rules, turns=7))
    launch = {"Sathar": "S1: m9 launch seeker at U4"}
    kinds |= check_battle(staging.play(staging.skirmish(), "vector", turns=2, pace="auto", orders=launch))
    placed = {"UPF": "U2: place 2,-9"}
    kinds |= check_battle(staging.play(staging.named("the-stand"), turns=1, orders=placed))
    conceded = staging.play(staging.skirmish(), "classic").battles[-1]
    kinds |= check(conceded, None, referee.concede(conceded, "UPF").events)
    assert set(get_args(claims.Claim)) - kinds == {claims.AlsoLost}
