"""Lines that are easy to misread. Each is read as its model-written notation, or else refused."""

import pytest

from engine.advice.plain.giving import RefusalWithOffer, give_typed
from engine.common.refusal import Refusal
from tests.engine.advice.typing_orders import check, fleets, held


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("U1 don't fire lasers or torpedoes", "U1: hold LC; hold LB; hold T"),
        ("U1 don't fire if range is over 5", "U1: fire when range <= 5"),
        ("U1 don't fire torpedoes unless odds are over 50%", "U1: T when odds > 50"),
        ("U1 hold fire until turn 3", "U1: hold fire; if turn >= 3 then fire"),
        ("U1 fire at Venom, not Hellion", "U1: fire at S1"),
        ("U1 fire only at Venom", "U1: fire at S1 when range >= 0"),
        ("U1 fire only torpedoes", "U1: T; hold LC; hold LB; hold RB"),
        ("U1 fire only one torpedo", "U1: T keep 1"),
        ("U1 hold everything except lasers", "U1: LC; LB; hold RB; hold T"),
        ("U1 fire everything but the lasers", "U1: fire; hold LC; hold LB"),
        ("everyone flee except Pelor", "U2, U3, U4: flee"),
        ("everyone except Pelor and Dagger flee", "U3, U4: flee"),
        ("U3 fire all but one torpedo", "U3: T keep 1"),
        ("U3 keep at least 2 torpedoes", "U3: T keep 2"),
        ("U3 save the torpedoes for Hellion", "U3: T at S2"),
        ("U3 save 4 ICMs", "U3: icm 2 keep 4"),
        ("U1 use all ICMs against torpedoes", "U1: icm 4 v T"),
        ("U1 stay more than 5 from Venom", "U1: hold range 6 from S1"),
        ("U1 attack Venom but no closer than 6", "U1: fire at S1; intercept S1 at 6"),
        ("U1 ICMs only if hull below 20", "U1: icm 0; if hull < 20 then icm 2"),
        ("U1 only fire torpedoes if hull below 20", "U1: hold T; if hull < 20 then T"),
        ("U1 keep 2 ICMs in reserve, 1 per torpedo", "U1: icm 2 keep 2; icm 1 v T keep 2"),
        ("U1 shoot Venom if it has no torpedoes", "U1: if S1 ammo T = 0 then fire at S1"),
        ("U1 coast, on turn 3 close on Venom", "U1: coast; if turn >= 3 then intercept S1"),
        ("U1 approach Venom, no closer than 5, fire at will", "U1: intercept S1 at 5; fire"),
        ("U1 use max ICMs on anything incoming", "U1: icm 4"),
        ("U1 flee after turn 3", "U1: if turn > 3 then flee"),
        ("U1 flee if Venom's hull is above 30", "U1: if S1 hull > 30 then flee"),
        ("U1 break off and flee if hull under 8", "U1: if hull < 8 then flee"),
        ("U1 target Hellion first, then Venom once it's dead", "U1: fire at S2 else S1"),
        ("U1 speed 5. U3 stop. U2 same as U1", "U1, U2: speed 5; U3: stop"),
    ],
)
def test_the_word_that_changes_the_meaning_is_heard(typed, meant):
    check("classic", typed, meant)


def test_a_named_course_is_kept_in_a_burn_to_slow_down():
    check("vector", "U1 face SE and burn 2 to slow down", "U1: face SE, burn 2")


def test_the_order_for_a_later_turn_takes_over():
    taken = give_typed(fleets(), "UPF", "U1 on turn 2 fire at Venom, on turn 3 fire at Hellion")
    assert taken.sheet == "U1: if turn >= 3 then fire at S2; if turn >= 2 then fire at S1"


def test_doing_without_one_screen_leaves_another_up():
    check("classic", "U3 don't raise the stasis screen", "", before="U3: raise proton")


@pytest.mark.parametrize(
    ("rules", "typed"),
    [
        ("classic", "U1 don't flee unless hull is below 10"),
        ("classic", "U1 don't move or fire"),
        ("classic", "U1 fire torpedoes only at Hellion"),
        ("classic", "U1 only fire lasers, and only within 5"),
        ("classic", "U1 attack everyone but Venom"),
        ("classic", "U1 fire at Venom if range under 5, otherwise Hellion"),
        ("classic", "if hull below 10 Pelor flees and Dagger attacks Venom"),
        ("classic", "U1 flee if hull below 20 or Venom within 3"),
        ("classic", "U1 keep your distance from Hellion, about 8 hexes"),
        ("classic", "U1 stay at 4"),
        ("classic", "U1 prepare to flee"),
        ("classic", "can Pelor hit Venom?"),
        ("classic", "U1 leave orbit"),
        ("classic", "U1 leave the planet"),
        ("classic", "U1 go around Venom"),
        ("classic", "U1 avoid Venom"),
        ("classic", "U1 let Venom come to you"),
        ("classic", "Venom is attacking Pelor"),
        ("classic", "one of you attack Venom"),
        ("classic", "U1 attack Venom. just kidding"),
        ("classic", "Let's hold our fire for a laugh. U1 close on Venom"),
        ("classic", "U3 don't fire more than 2 torpedoes"),
        ("classic", "U3 fire torpedoes at Hellion only"),
        ("classic", "U3 electron screen up, not proton"),
        ("classic", "U3 repair hull not engines"),
        ("classic", "U3 repair the hull last"),
        ("classic", "U3 weapons up"),
        ("classic", "U1 fire at Venom or Hellion whichever is closer"),
        ("classic", "U1 save one torpedo for Hellion"),
        ("classic", "Pelor, tell Dagger to flee"),
        ("classic", "U1 flee if all enemies are dead"),
        ("vector", "U1 burn 2 from Venom"),
        ("vector", "U1 burn 2 left"),
        ("vector", "U1 coast and burn 3 north"),
    ],
)
def test_what_could_be_misread_is_refused(rules, typed):
    made = fleets(rules)
    with pytest.raises(Refusal):
        give_typed(made, "UPF", typed)
    assert not held(made)


@pytest.mark.parametrize("typed", ["U1 break orbit", "no one fire torpedoes except U3", "U1 attack S1 without closing"])
def test_the_opposite_is_never_offered(typed):
    with pytest.raises(RefusalWithOffer) as refusal:
        give_typed(fleets(), "UPF", typed)
    assert refusal.value.sheet == ""


def test_the_reply_quotes_a_remark():
    echo = give_typed(fleets(), "UPF", "Time to earn our pay. U1 flee").echo
    assert echo == ["U1: flee.", "I took “Time to earn our pay” as a remark, not an order."]
