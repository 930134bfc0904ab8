"""A campaign stores codes and figures, and shows what 0.1.0 stored as it was."""

import gzip
import json
import sqlite3
from contextlib import closing

import msgspec

from engine.campaign.model.state import load, save
from engine.campaign.reports import wording
from engine.model.notes import Note
from engine.model.upgrades import UPGRADES
from engine.reports.notes import WORDINGS, Wording, words_of
from games.campaigns.rounds import Bulletin
from games.store import Store, campaigns
from tests.campaigning import War
from tests.fixtures.make import FOLDER


def test_stored_news_can_be_reworded(monkeypatch):
    war = War()
    war.order("jump Mid, resupply")
    war.play()
    assert war.upf.news[0].note == Note("fleet-arrived", {"fleet": "First", "to": "Mid", "check": None})
    monkeypatch.setitem(WORDINGS, "fleet-arrived", Wording("{to} greets {fleet}."))
    assert wording.news(war.campaign.view("UPF")) == ["Mid greets First."]


def test_the_reason_that_an_order_failed_is_a_note_too():
    war = War()
    war.order("probe Void")
    war.upf.credits = 5
    war.play()
    (failed,) = war.upf.news
    assert failed.note.figures["note"] == ["probe-too-dear", {"price": 100_000, "credits": 5}]
    assert failed.text == "First could not probe, and holds for new orders. A probe costs 100,000 Cr, and there are 5."


def test_a_released_result_is_shown_as_it_was():
    stored = json.loads(save(War().campaign)) | {"format": 1, "sides": {}}
    stored["world"]["outcome"] = {"winner": "UPF", "why": "by holding {Hive}"}
    UPGRADES[1].campaign(stored)
    assert wording.verdict(load(json.dumps(stored).encode()).world) == "UPF wins: by holding {Hive}."


def test_released_sentences_are_upgraded_wherever_they_are_kept(database):
    database.write_bytes(gzip.decompress((FOLDER / "0.1.0" / "database.gz").read_bytes()))
    news, ledger = [[1, "UPF took {Mid}."]], [[1, -5, "Fuel for First, to Mid"]]
    with closing(sqlite3.connect(database)) as old, old:
        number, state = old.execute("SELECT campaign, state FROM campaigns").fetchone()
        state = json.loads(state)
        state["world"]["news"] = news
        state["sides"]["UPF"] |= {"news": news, "ledger": ledger}
        bulletin = {"kind": "campaign.bulletin", "game": number, "stop": 1, "world": state["world"]}
        state, page, bulletin = map(msgspec.json.encode, (state, {"news": news, "ledger": ledger}, bulletin))
        old.execute("UPDATE campaigns SET state = ?1, spare = ?1", [state])
        old.execute("REPLACE INTO campaign_undo VALUES (?, ?)", [number, state])
        old.execute("REPLACE INTO campaign_pages VALUES (?, 'UPF', 1, ?)", [number, page])
        old.execute(
            "INSERT INTO outbox (target, direct, kind, payload, nonce) VALUES (7, 0, 'campaign.bulletin', ?, '')",
            [bulletin],
        )
    with closing(Store(database)) as store, store.read() as db:
        states = campaigns.get(db, number), campaigns.earlier(db, number)
        private = [*(each.sides["UPF"] for each in states), campaigns.pages(db, number, "UPF", 1)[0]]
        (payload,) = db.execute("SELECT payload FROM outbox WHERE target = 7").fetchone()
    public = [*(each.world for each in states), msgspec.json.decode(payload, type=Bulletin).world]
    assert [item.text for keeper in private + public for item in keeper.news] == ["UPF took {Mid}."] * 6
    assert [words_of(entry.note) for keeper in private for entry in keeper.ledger] == ["Fuel for First, to Mid"] * 3
