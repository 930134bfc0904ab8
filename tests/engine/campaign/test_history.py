from io import BytesIO
from itertools import pairwise

from PIL import Image

from engine import referee
from engine.campaign.battles.results import apply_result
from engine.campaign.play import history
from engine.campaign.setup.integrity import first_fault
from images.star_map import draw_campaign_replay
from tests.campaigning import WAR, War


def won_at_mid():
    war = War(secret="ab" * 16)
    war.order("jump Mid")
    war.order("jump Mid", "Sathar")
    battle = war.meet()["Mid"]
    for tag, killer in (("S1", "U2"), ("U2", "S1")):
        battle.ships[tag].fate, battle.ships[tag].killed_by = "destroyed", killer
    referee.end(battle, "turn limit")
    apply_result(war.campaign, "Mid", battle)
    war.close()
    return war


def test_the_account_has_the_battles_the_losses_and_the_famous_dead():
    war = won_at_mid()
    assert [(section.title, section.lines) for section in history.account(war.campaign, war.world.news)] == [
        ("The battles", ["Battle of Mid, round 1: UPF won. Ships lost: UPF 1, Sathar 1"]),
        ("Losses", ["UPF: 1 ship: assault scout", "Sathar: 1 ship: destroyer"]),
        (
            "Famous ships",
            [
                "Dagger: UPF assault scout, 1 kill in 1 battle, lost at Mid in round 1",
                "Viper: Sathar destroyer, 1 kill in 1 battle, lost at Mid in round 1",
            ],
        ),
    ]


def test_the_replay_has_the_start_and_each_round():
    war = won_at_mid()
    start, first = war.campaign.frames
    assert (start.holders.get("Mid"), first.holders["Mid"], first.battles) == (None, "UPF", ["Mid"])
    assert first.forces == [("UPF", (5, 0), 1)]
    assert Image.open(BytesIO(draw_campaign_replay(war.world, war.campaign.frames).content)).n_frames == 2


def test_a_long_campaign_keeps_a_bounded_and_even_replay():
    war = War(WAR.replace("build_days = 2", "rounds = 200"), secret="ab" * 16)
    war.play(120)
    kept = [frame.round for frame in war.campaign.frames]
    assert (len(kept), kept[0], kept[-1]) == (history.MOST_FRAMES, 0, 120)
    assert max(later - sooner for sooner, later in pairwise(kept)) <= 8
    assert first_fault(war.campaign) is None
