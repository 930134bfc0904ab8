"""A campaign leaves as a file, and comes back elsewhere."""

import itertools
import json
import random
import secrets

import pytest
from click.testing import CliRunner

from engine.campaign.setup import integrity
from engine.campaign.setup.library import ready_campaigns
from engine.common.dice import commitment
from engine.common.refusal import Refusal
from games.battles import verifying
from games.campaigns import archive
from terminal import cli
from tests.campaigning import War, begin, play, said, stored
from tests.cogs.campaigns.test_results import meet, ships, xp_of_rell
from tests.tabletop import confirm, files_of, say, text_of


@pytest.fixture(autouse=True)
def fixed_dice(monkeypatch):
    """Each secret is new, but the same in every run."""
    numbers = itertools.count()
    monkeypatch.setattr(secrets, "token_hex", lambda size: f"5ec2e7{next(numbers):014}")


@pytest.fixture
def elsewhere(guild):
    return guild.create_text_channel("elsewhere")


async def export(member, channel, kind="campaign", **options):
    [file] = files_of(await member.slash(channel, f"{kind} export", **options))
    return file.filename, await file.read()


async def resume(channel, file, gm, upf, sathar):
    assert "Join" in str((await gm.slash(channel, "gm import", file=file)).response.components)
    assert "every side's secrets" in await say(gm, channel, "campaign join", side="UPF")
    for side, member in (("UPF", upf), ("Sathar", sathar)):
        await member.slash(channel, "campaign join", side=side)
    assert "has started" in await say(gm, channel, "campaign start")


async def test_a_campaign_goes_on_elsewhere_with_its_past_and_new_dice(env, channel, elsewhere, alice, bob, carol):
    await begin(channel, carol, alice, bob)
    for to in ("Mid", "Home", "Mid", "Home"):
        await play(channel, (alice, f"jump {to}"), (bob, "hold"))
    await alice.slash(channel, "campaign orders", text="jump Far; build frigate")
    name, raw = await export(carol, channel)
    assert "exported the whole campaign" in said(channel)
    await resume(elsewhere, (name, json.dumps(json.loads(raw), sort_keys=True).encode()), carol, alice, bob)
    old, new = stored(env, 1), stored(env, 2)
    assert (new.world, new.sides, list(new.sides)) == (old.world, old.sides, list(old.sides))
    assert list(new.world.stars.systems) == list(old.world.stars.systems)
    assert new.secret != old.secret and commitment(new.secret) in said(elsewhere)
    for command in ("campaign ledger", "campaign log"):
        assert await say(alice, elsewhere, command, rounds=9) == await say(alice, channel, command, rounds=9)
    for member in (alice, bob):
        await member.slash(elsewhere, "campaign ready")
    assert stored(env, 2).world.round == 6


async def test_an_open_battle_goes_on_from_where_it_stood(env, channel, elsewhere, alice, bob, carol, tmp_path):
    thread = await meet(channel, carol, alice, bob)
    await carol.slash(thread, "gm edit", ship="U1", hull=31)
    await alice.slash(thread, "orders", text="U1: hold fire")
    name, raw = await export(carol, channel)
    assert b"officers" not in raw
    (tmp_path / name).write_bytes(raw)
    checked = CliRunner().invoke(cli, ["verify", str(tmp_path / name), "--hash", commitment(stored(env).secret)]).output
    assert "Not checked: past rounds" in checked and "Verified: Battle of Mid" in checked
    assert "not the campaign whose hash" in CliRunner().invoke(cli, ["verify", str(tmp_path / name), "--hash=0"]).output
    await resume(elsewhere, (name, raw), carol, alice, bob)
    [again] = elsewhere.threads
    assert "hold fire" in await say(alice, again, "orders")
    await confirm(bob, again, "battle concede")
    fought = await export(bob, again, "battle")
    assert verifying.verify(*fought)[0].startswith("Verified")
    assert json.loads(fought[1])["battle"]["secret"].encode() not in raw
    pelor = next(stored(env, 3).sides["UPF"].vessels())
    assert (pelor.condition.hull, pelor.xp, stored(env, 3).world.round) == (31, 5, 2)
    assert xp_of_rell(env) == 0 and ships(env)["Pelor"].xp == 0


@pytest.mark.parametrize("between_chapters", [False, True])
async def test_a_series_comes_back(env, channel, elsewhere, alice, bob, carol, between_chapters):
    await begin(channel, carol, alice, bob, None, campaign="admiral-kraal")
    if between_chapters:
        await confirm(bob, channel.threads[0], "battle concede")
    await resume(elsewhere, await export(carol, channel), carol, alice, bob)
    if not between_chapters:
        await confirm(bob, elsewhere.threads[0], "battle concede")
    for member in (alice, bob):
        await member.slash(elsewhere, "campaign ready")
    assert stored(env, 3).world.round == 2 and stored(env, 3).world.fronts


async def test_a_finished_campaign_is_anyones_to_export_and_to_look_at(channel, elsewhere, alice, bob, carol):
    await meet(channel, carol, alice, bob)
    await confirm(bob, channel, "campaign concede")
    assert "is over" in await say(bob, elsewhere, "gm import", file=await export(bob, channel))
    assert "the end" in said(elsewhere) and "Pelor" in await say(bob, elsewhere, "campaign status", side="UPF")


async def test_a_player_or_a_spectator_exports_only_what_they_see(env, channel, elsewhere, alice, bob, carol):
    await begin(channel, alice, alice, bob)
    for _ in range(3):
        await play(channel, (alice, "hold"), (bob, "resupply"))
    assert "only a GM who has never had a seat" in await say(alice, channel, "campaign export", whole=True)
    for member, hidden in ((alice, ["Viper", "Fang"]), (bob, ["Pelor"]), (carol, ["Fang", "Pelor", "Opening balance"])):
        name, raw = await export(member, channel)
        assert not [text for text in (*hidden, stored(env).secret) if text.encode() in raw]
        assert "holds only what" in await say(member, elsewhere, "gm import", file=(name, raw))
    assert b"Pelor" in (await export(alice, channel))[1]


async def test_a_gm_who_fights_in_a_battle_cannot_export_it_through_the_campaign(channel, alice, bob, carol):
    thread = await meet(channel, carol, alice, bob)
    await alice.slash(thread, "battle leave")
    assert "UPF" in await say(carol, thread, "battle join", side="UPF")
    result = await carol.slash(channel, "campaign export", whole=True)
    assert not files_of(result) and "seat" in text_of(result)


@pytest.fixture
async def document(channel, alice, bob, carol):
    await meet(channel, carol, alice, bob)
    return json.loads((await export(carol, channel))[1])


def changed(document, path, value):
    document = place = json.loads(json.dumps(document))
    *way, last = path
    for step in way:
        place = place[step]
    place[last] = value
    return json.dumps(document).encode()


UPF = "campaign", "sides", "UPF"
PELOR = *UPF, "fleets", 0, "ships", 0
FORGERIES = [
    ((*UPF, "credits"), 9, "ledger that adds up to"),
    ((*UPF, "credits"), 10**30, "too large"),
    ((*UPF, "fleets", 0, "at"), "Nowhere", "UPF has an unknown system, .Nowhere"),
    ((*UPF, "fleets", 0, "orders"), [{"verb": "hold"}] * 9, "impossible orders"),
    ((*UPF, "news"), [[1, ["text", {"text": "x" * 7000}]]] * 700, "last two rounds are over the limit"),
    ((*UPF, "news"), [[1, ["fleet-arrived", {"fleet": "First"}]]], "fleet-arrived. has the wrong figures"),
    ((*UPF, "news"), [[1, ["forces-edited", {"note": 7}]]], "forces-edited. has the wrong figures"),
    ((*PELOR, "officers"), {"pilot": 1}, "characters aboard Pelor"),
    ((*PELOR, "wear"), {"hull": 900}, "cannot have hull 900"),
    ((*PELOR, "name"), "Dagger", "a ship name that is used twice"),
    ((*PELOR, "model", "design", "hull"), 999, "Pelor differs"),
    (("campaign", "awarded"), {"1": 5}, "names characters"),
    (("campaign", "secret"), "abc", "does not match its hash"),
    (("campaign", "world", "holders", "Home"), "Pirates", "unknown side, .Pirates"),
    (("campaign", "world", "settings", "rules"), "chess", "chess"),
    (("campaign", "world", "stars", "routes", "Home", "Mid"), 0, "impossible length"),
    (("battles",), {}, "open battles are not those"),
    (("battles", "Mid", "battle", "ships", "U1", "docked_at"), "U1", "docked at itself"),
    (("battles", "Mid", "battle", "ships", "U1", "weapons"), [{"code": "LB"}] * 3300, "limit of 3,200 weapon mounts"),
    (("version",), 99, "newer version"),
]


async def test_a_forged_file_is_refused_by_name(env, elsewhere, carol, document):
    for path, value, cause in FORGERIES:
        for check in (archive.playable, archive.verify):
            with pytest.raises(Refusal, match=cause):
                check("war.json", changed(document, path, value))
    cut = json.dumps(document).encode()[:-9]
    assert "damaged" in await say(carol, elsewhere, "gm import", file=("war.json", cut))
    assert "There is no campaign" in await say(carol, elsewhere, "campaign status")


def paths(value, path=()):
    if isinstance(value, dict | list):
        for step, part in value.items() if isinstance(value, dict) else enumerate(value):
            if step not in ("catalogue", "battles"):
                yield (*path, step)
                yield from paths(part, (*path, step))


async def test_any_changed_value_is_refused_or_plays(document):
    dice, places, accepted = random.Random(1), list(paths(document)), 0
    for _ in range(150):
        value = dice.choice([None, -1, 0, 10**9, "", "Mid", "UPF", [], {}, True])
        try:
            campaign, _ = archive.playable("war.json", changed(document, dice.choice(places), value))
        except Refusal:
            continue
        accepted += 1
        war = War()
        war.campaign = campaign
        campaign.world.fronts, campaign.lineups = {}, {}
        war.meet(computers=dict.fromkeys(campaign.sides, "admiral"))
    assert accepted


@pytest.mark.parametrize("name", ready_campaigns())
def test_what_play_makes_holds_together(name):
    war = War(file=ready_campaigns()[name], secret="abc")
    while not war.world.outcome and war.world.round < (2 if war.world.chapters else 6):
        war.play(computers=dict.fromkeys(war.world.sides, "admiral"))
        assert integrity.first_fault(war.campaign) is None
