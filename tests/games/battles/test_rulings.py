"""A referee's rulings take effect, show in verify, travel in an export and are taken back by a rewind."""

import random
from contextlib import suppress

import pytest

from engine.common.refusal import Refusal
from engine.model.events import Fired
from engine.rulesets.registry import RULE_SETS
from games.battles import exports, rulings, stops, verifying
from games.records.sessions import Stale
from games.sessions import access, seats
from tests.tabletop import ANN, BEA, GM, OUTSIDER, Game

SHIPS = ("U1 frigate 0,0 N", "S1 frigate 0,-3 S", "S2 assault scout 0,-200 S", "P1 frigate 3,-3 S")
RULINGS = [
    (rulings.destroy, "S2"),
    (rulings.add_planet, "40,40", "Pale", True),
    (rulings.set_stance, "Pirates", "allied", "UPF"),
    (rulings.award, 1),
]


def refereed(store, ships=SHIPS, **options):
    return Game(store, ships, teams={"UPF": [ANN]}, refereed=True, **options)


def verified(game):
    return "\n".join(verifying.verify(*game.do(exports.export, GM)[:2]))


def shots(game):
    return {(event.tag, event.target) for event in game.events() if isinstance(event, Fired)}


@pytest.mark.parametrize(
    ("ruling", "holds", "noted"),
    list(
        zip(
            RULINGS,
            [
                lambda battle: battle.ships["S2"].fate == "destroyed",
                lambda battle: [planet.name for planet in battle.planets] == ["Pale"],
                lambda battle: battle.relations.allied("Pirates", "UPF"),
                lambda battle: battle.result and battle.result.winner == "Sathar",
            ],
            ["S2 is destroyed", "Pale is added to the map", "who is hostile changes", "Sathar wins"],
            strict=True,
        )
    ),
)
def test_a_ruling_is_verified_imported_and_rewound(store, ruling, holds, noted):
    game = refereed(store)
    assert not holds(game.battle)
    game.do(ruling[0], GM, *ruling[1:])
    assert holds(game.battle)
    name, raw, _ = game.do(exports.export, GM)
    assert f"Ruled by the referee in turn 1: {noted}." in verifying.verify(name, raw)
    elsewhere = refereed(store, channel=8, start=False)
    elsewhere.id = elsewhere.do(exports.bring_in, GM, name, raw, None, True).session.id
    assert holds(elsewhere.battle) and elsewhere.session.refereed
    game.rewind()
    assert not holds(game.battle)
    game.ready(ANN, GM)
    assert verified(game).startswith("Verified")


@pytest.mark.parametrize("ruling", RULINGS)
def test_only_a_referee_rules(store, ruling):
    make, *details = ruling
    plain = Game(store, SHIPS, teams={"UPF": [ANN], "Sathar": [BEA], "Pirates": []}, channel=8)
    with pytest.raises(Refusal, match="has none"):
        plain.do(make, GM, *details)
    game = refereed(store)
    with pytest.raises(Refusal, match="Only this battle's GM"):
        game.do(make, ANN, *details)
    with pytest.raises(Refusal, match="You play in this battle"):
        make(store, game.by(ANN, manager=True), *details)
    make(store, game.by(OUTSIDER, manager=True), *details)
    with pytest.raises(Refusal, match=r"every side's secrets|is over"):
        game.seats(GM, seats.appoint, OUTSIDER, "UPF")


@pytest.mark.parametrize(
    ("ruling", "why"),
    [
        ((rulings.add_planet, "0,0", None, True), "on top of U1"),
        ((rulings.add_planet, "somewhere", None, True), "cannot read the place"),
        ((rulings.set_stance, "UPF", "neutral", None), "has players"),
        ((rulings.set_stance, "Pirates", "allied", None), "Say whose ally"),
        ((rulings.set_stance, "Pirates", "hostile", "UPF"), "already"),
        ((rulings.set_stance, "Pirates", "allied", "Pirates"), "another side"),
    ],
)
def test_a_refused_ruling_changes_nothing(store, ruling, why):
    game = refereed(store)
    before = game.state, game.session.stop, game.notices()
    with pytest.raises(Refusal, match=why):
        game.do(ruling[0], GM, *ruling[1:])
    assert (game.state, game.session.stop, game.notices()) == before


def test_the_wait_outlasts_a_ruling_with_its_deadline_and_its_buttons(store):
    game = refereed(store, deadline="24h")
    before, reports = game.session, len(game.posts(stops.ReportPost))
    game.order(ANN, "U1: flee")
    game.wait(hours=2)
    for make, *details in RULINGS[:3]:
        game.do(make, GM, *details)
    after = game.session
    assert (after.due, len(game.posts(stops.ReportPost))) == (before.due, reports) and after.seat(ANN).acted
    assert any("added the planet Pale at 40,40" in notice for notice in game.notices())
    old_button = game.by(ANN, game=game.id, stop=before.stop)
    assert access.look_up(store, old_button, "battle").stop == before.stop + 3
    game.ready(ANN, GM)
    with pytest.raises(Stale):
        access.look_up(store, game.by(ANN, game=game.id, stop=after.stop), "battle")


def test_destroying_the_last_enemy_ends_the_battle(store):
    game = refereed(store, SHIPS[:2])
    game.do(rulings.destroy, GM, "s1")
    assert game.battle.result.winner == "UPF" and game.session.status == "over"


def test_the_winners_allies_win_too_and_a_neutral_cannot(store):
    game = refereed(store)
    game.do(rulings.set_stance, GM, "Pirates", "neutral", None)
    with pytest.raises(Refusal, match="neutral"):
        game.do(rulings.winner_named, GM, "Pirates")
    game.do(rulings.set_stance, GM, "Pirates", "allied", "UPF")
    game.do(rulings.award, GM, 0)
    assert game.battle.result.winners == ("UPF", "Pirates")


def test_orders_to_fire_on_a_former_enemy_lapse(store):
    game = refereed(store)
    game.order(ANN, "U1: fire at P1")
    game.order(GM, "P1: fire at U1")
    game.do(rulings.set_stance, GM, "Pirates", "allied", "UPF")
    game.play()
    assert {("U1", "S1"), ("P1", "S1")} <= shots(game) and not {("U1", "P1"), ("P1", "U1")} & shots(game)


def test_a_neutral_turns_on_one_side_and_then_joins_the_fight(store):
    game = refereed(store, (*SHIPS, "U2 frigate 500,0 N", "P2 frigate -500,0 N"), extra='neutrals = ["Pirates"]')
    game.do(rulings.set_stance, GM, "Pirates", "hostile", "Sathar")
    game.play()
    assert {target for firer, target in shots(game) if firer == "P1"} == {"S1"}
    assert "Pirates" not in game.session.awaited
    game.do(rulings.set_stance, GM, "Pirates", "hostile", None)
    game.play()
    assert (GM, "Pirates") in [(seat.user, seat.side) for seat in game.session.waiting_for]


def test_the_lobby_has_its_own_menus(store):
    game = refereed(store, start=False)
    with pytest.raises(Refusal, match="has not started"):
        game.do(rulings.destroy, GM, "S1")


@pytest.mark.parametrize("rules", RULE_SETS)
def test_rulings_at_any_stop_leave_a_battle_that_plays_and_verifies(store, rules):
    luck, sides = random.Random(rules), ["UPF", "Sathar", "Pirates"]
    game = refereed(store, (*SHIPS, "U2 heavy cruiser 2,2 N", "P2 destroyer 5,-3 S"), rules=rules, pace="live")
    for _ in range(12):
        stance = luck.choice(sides), luck.choice(["hostile", "allied", "neutral"]), luck.choice([None, *sides])
        make, *details = luck.choice(
            [
                (rulings.destroy, luck.choice(["S1", "P1", "U1"])),
                (rulings.add_planet, f"{luck.randint(-9, 9)},{luck.randint(-9, 9)}", None, luck.random() < 0.5),
                (rulings.set_stance, *stance),
                (rulings.set_stance, *stance),
            ]
        )
        with suppress(Refusal):
            game.do(make, GM, *details)
        if game.session.status == "over":
            break
        stop = game.session.stop
        game.ready(*dict.fromkeys(seat.user for seat in game.session.waiting_for))
        assert game.session.stop > stop and not game.session.hold
    assert "Ruled by the referee" in (findings := verified(game)) and findings.startswith("Verified")
