"""Time runs on until someone has a decision."""

from engine.campaign.play import rounds
from engine.campaign.reports import wording
from tests.campaigning import WAR, War

PATIENT = WAR.replace("idle_rounds = 1", "idle_rounds = 5")


def run_on(war, people=("UPF", "Sathar")):
    return rounds.run_on(war.campaign, {}, {}, people)


def test_only_the_side_whose_fleet_has_arrived_is_awaited():
    war = War(PATIENT)
    war.order("jump Far")
    run_on(war)
    # Fourteen light-years take two rounds.
    assert (war.world.round, war.world.awaited) == (3, ["UPF"])


def test_a_fleet_with_more_orders_wakes_nobody_and_all_its_news_is_kept():
    war = War(PATIENT)
    war.order("jump Far, jump Home")
    run_on(war)
    war.campaign.take_old_pages()
    assert wording.news(war.campaign.view("UPF")) == [
        "Round 2: First has arrived at Far.",
        "Round 4: First has arrived at Home.",
    ]


def test_idle_sides_are_asked_again_after_a_while():
    war = War(PATIENT)
    run_on(war)
    assert (war.world.round, war.world.awaited) == (6, ["UPF", "Sathar"])


def test_a_side_with_nothing_to_move_or_spend_is_not_asked_for_being_idle():
    war = War(
        WAR.replace('"Viper", class = "destroyer"', '"Viper", class = "fortress"').replace('yard = "III"', "income = 0")
    )
    run_on(war)
    assert (war.world.round, war.world.awaited) == (2, ["UPF"])


def test_a_new_ship_and_a_lost_system_are_decisions():
    war = War(PATIENT)
    war.order("build light cruiser")
    run_on(war)
    assert (war.world.round, war.world.awaited) == (4, ["UPF"])
    war = War(PATIENT)
    war.world.holders["Mid"] = "UPF"
    war.order("jump Mid, jump Hive", "Sathar")
    run_on(war)
    assert (war.world.round, war.world.awaited) == (2, ["UPF"])


def test_time_does_not_stop_for_a_side_that_no_person_plays():
    war = War(PATIENT)
    war.order("jump Mid", "Sathar")
    war.order("jump Far")
    run_on(war, ["UPF"])
    assert war.world.round == 3
