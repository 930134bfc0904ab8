"""A seeded monkey that types, picks and presses whatever Discord lets it, and forges what Discord does not."""

import json
import logging
import re
import secrets
from collections import Counter
from contextlib import suppress
from random import Random

from msgspec.structs import replace
from simcord.actors import _component_interaction
from simcord.backend.errors import SetupError
from simcord.interactions import command_leaves

from cogs.shared import replies
from cogs.shared.text import Markup, mentioned
from games.rates import Rate
from games.store import damage, sessions
from tests.loopback.limits import message_faults
from tests.tabletop import answers

TEXT, WHOLE, FLAG, USER, CHANNEL, NUMBER, FILE = 3, 4, 5, 6, 7, 10, 11
LONGEST_OPTION, LONGEST_BOX, LARGEST_NUMBER = 6000, 4000, 2**53 - 1
ODD_TEXT = [
    *["", " ", "\u200b", "\u202eevil", "\x00", "a\nb", "@everyone", "**", "`", "```", "||x||", "[a](b)", "# x", "\\"],
    *["%s {0}", "' OR 1;--", '"', "../x", ",", ";", ":", "-", "vs", "0", "-1", "1e999", "nan", "²", "٣", "½", "1,0"],
    *["ß", "İ", "ﷺ" * 20, "🚀" * 20, "🚀" * 40, "e" + "\u0301" * 30, "Ке́стрел", "*_" * 20, "x" * 40, "9" * 19],
    *["9" * 5000, "x" * 6000, "*a " * 2000, "(" * 3000, "🚀" * 3000],
]
ODD_FIELDS = [0, -1, 1, 2, 99, 2**63, "", "x", None, True, []]
# These are what a player would type, by the option's name. Suggestions add more.
USUAL = {
    "fleets": ["destroyer, 2 scouts vs light cruiser", "party vs corvette", "frigate vs frigate vs fighter", "Fang"],
    "enemy": ["corvette", "2 fighters, frigate"],
    "terrain": ["planet", "station", "asteroids"],
    "at": ["12,7", "0,0", "-3,40"],
    "credits": ["20,000", "-1,500"],
    "change": ["hull 20, ADF 2, T 1, LB out, fuel 6", "lost", "here", "new"],
    "dice": ["2d10+5 damage", "4d6k3; d100 vs 45", "vs DEX", "6 4d6", "Minnow"],
    "situation": ["long range, soft cover"],
    "scores": ["45 55 60 50", "LOG 60, INT 40"],
    "skills": ["technician, computer", "beam 3, piloting 2"],
    "deadline": ["24h", "19:00 America/New_York"],
    "velocity": ["N 5, NE 2"],
    "ammo": ["T 2, ICM 4"],
    "value": ["5", "500,000", "Prenglar"],
}
NAMES = ["Minnow", "Dax", "Pirates", "frigate", "2", "300"]


class Monkey:
    """`people` take turns, the first most often. `typed` adds to what they write in a free text option or a form."""

    def __init__(self, env, channel, people, seed, monkeypatch, errors):
        self.env, self.channel, self.people, self.errors = env, channel, people, errors
        self.random, self.typed = Random(seed), []
        self.bystander = channel.guild.add_member(env.create_user("bystander"))
        self.shown, self.faults, self.counts = [], [], Counter()
        self.refusals, self.requests_seen = [], 0
        self.context = ""  # goes into the report of a fault
        explain = replies._explain
        monkeypatch.setattr(replies, "_explain", lambda error: self.refusals.append(error) or explain(error))
        monkeypatch.setattr(secrets, "token_bytes", Random(seed).randbytes)
        monkeypatch.setattr(Rate, "spend", lambda *_: None)

    async def play(self, commands, steps):
        """`commands` is a pattern for the names of those to use."""
        roots = self.env.backend.visible_commands(user_id=self.people[0].id, channel_id=self.channel.id)
        leaves = {" ".join(path): leaf for root in roots for path, leaf in command_leaves(root)}
        wanted = [name for name in leaves if re.fullmatch(commands, name)]
        for _ in range(steps):
            person = self.random.choice([self.people[0], *self.people])
            # simcord refuses what no client could send, such as a number out of its option's range.
            with suppress(SetupError):
                if self.random.random() < 0.5 and (controls := self._controls(person)):
                    await self._use(person, *self.random.choice(controls))
                else:
                    name = self.random.choice(wanted)
                    await self.slash(person, name, **await self._options(person, name, leaves[name]))

    async def slash(self, person, command, /, **options):
        return await self._watch(person, f"/{command} {options}", person.slash(self.channel, command, **options))

    def check(self):
        with self.env.bot.store.read() as db:
            self.faults += [f"a damaged row: {row}" for row in damage.damaged_rows(db)]
        assert not self.faults, "\n\n".join(self.faults)
        assert self.counts["accepted"], "the monkey got nowhere"

    def _text(self, usual, longest):
        text = self.random.choice(usual)
        odd = self.random.choice([*ODD_TEXT, *[self.bystander.mention] * 4])
        words = re.findall(r"\w+|\W", text) or [""]
        words[self.random.randrange(len(words))] = odd
        return self.random.choice([text, text, text, text, odd, "".join(words), f"{text} {odd}"])[:longest]

    async def _options(self, person, command, leaf):
        offered = leaf.get("options") or []
        chance = min(0.5, 2 / max(1, len(offered)))
        given = [each for each in offered if each.get("required") or self.random.random() < chance]
        return {each["name"]: await self._value(person, command, each) for each in given}

    async def _value(self, person, command, option):
        name, kind, pick = option["name"], option["type"], self.random.choice
        if option.get("choices"):
            return pick(option["choices"])["value"]
        if kind in (WHOLE, NUMBER):
            low, high = option.get("min_value", -LARGEST_NUMBER), option.get("max_value", LARGEST_NUMBER)
            return min(high, max(low, pick([low, high, 0, -1, 1, 2, 3, 5, 20, 300])))
        if kind != TEXT:
            others = {FLAG: [True, False], USER: self.people, CHANNEL: [self.channel]}
            return pick(others.get(kind) or [("odd.toml", pick(ODD_TEXT).encode())])
        usual = self.typed if name == "text" and self.typed else USUAL.get(name, [])
        if option.get("autocomplete"):
            begun = pick(["", "", "", self._text(usual or NAMES, 100)])
            usual = usual + [each["value"] for each in await person.autocomplete(self.channel, command, name, begun)]
        return self._text(usual or NAMES, option.get("max_length", LONGEST_OPTION)) or " "

    def _controls(self, person):
        """Mostly those of a message that is there now, and sometimes those that one had earlier."""
        self._look(None, self.env.backend.messages[self.channel.id].values())
        seen = [(stored, controls) for owner, stored, controls in self.shown if owner in (None, person)]
        if not seen:
            return []
        stored, controls = self.random.choice(seen[-self.random.choice([1, 2, 4, len(seen)]) :])
        return [(stored, each) for each in controls for _ in range(3 if "options" in each else 1)]

    def _look(self, person, messages):
        for stored in messages:
            private = stored.flags & 64
            controls = [each for row in stored.components for each in row["components"] if "custom_id" in each]
            known = any(old is stored and had == controls for _, old, had in self.shown)
            if controls and not known and (person or not private):
                self.shown.append((person if private else None, stored, controls))

    async def _use(self, person, stored, control):
        data = {"custom_id": control["custom_id"], "component_type": control["type"]}
        if options := control.get("options"):
            picked = self.random.sample(options, self.random.randint(1, min(3, control.get("max_values", 1))))
            data["values"] = [each["value"] for each in picked]
        if self.random.random() < 0.15:
            self._forge(data)
        if stored.id in self.env.backend.messages[stored.channel_id]:
            await self._watch(person, str(data), _component_interaction(person, stored, data))

    def _forge(self, data):
        fields = json.loads(data["custom_id"])
        if "values" in data and self.random.random() < 0.5:
            data["values"] = [self._text(ODD_TEXT, 100)]
        elif len(fields) > 1:
            fields[self.random.randrange(1, len(fields))] = self.random.choice(ODD_FIELDS)
            data["custom_id"] = json.dumps(fields, separators=(",", ":"))

    async def _watch(self, person, what, acting):
        before = self._rows()
        self.refusals.clear()
        result = await acting
        faults = [*self._message_faults(), *map(logging.Formatter().format, self.errors)]
        self.errors.clear()
        if self.refusals and (changed := [name for name, rows in self._rows().items() if rows != before[name]]):
            faults.append(f"refused with {self.refusals[0]!r}, but changed {changed}")
        self.faults += [f"{self.context} {person.name} {what[:300]}: {fault}" for fault in faults]
        self.counts["refused" if self.refusals else "accepted"] += 1
        self._look(person, [self.env.backend.get_message(each.channel_id, each.id) for each in answers(result)])
        if result.modal:
            boxes = [label["component"] for label in result.modal["components"]]
            values = {box["custom_id"]: self._fill(box) for box in boxes}
            await self._watch(person, f"{what} {values}", person.submit_modal(result, values))
        return result

    def _fill(self, box):
        usual = [text for text in (box.get("value"), box.get("placeholder")) if text]
        return self._text(usual * 4 + self.typed + NAMES[:2], LONGEST_BOX)

    def _rows(self):
        """The bot's own notes change with the clock, and a session's revision with every save."""
        with self.env.bot.store.read() as db:
            names = [name for name in db.table_names() if name != "notes"]
            rows = {name: db.execute(f"SELECT * FROM [{name}]").fetchall() for name in names}
            rows["sittings"] = [replace(sessions.get(db, row[0]), revision=0) for row in rows["sittings"]]
        return rows

    def _message_faults(self):
        requests = self.env.http_requests[self.requests_seen :]
        self.requests_seen += len(requests)
        bodies = (each.json.get("data") or each.json for each in requests if isinstance(each.json, dict))
        # A form has an id of its own, and is not a message.
        for body in (each for each in bodies if "custom_id" not in each):
            yield from message_faults(body, [], editing=True)
            text = body.get("content") or ""
            pinged = map(int, body.get("allowed_mentions", {}).get("users", []))
            if self.bystander.id in {*pinged, *mentioned(Markup(text, text))}:
                yield f"a mention from typed text: {text[:300]}"
