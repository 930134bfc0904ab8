"""Collects all that one person can be shown, to compare two games that differ only in another side's secrets."""

import re

from tests.tabletop import answers, public, with_button

# Commands with their options, and then the options that make suggestions.
BATTLE_LOOKS = (
    [
        ("battle status", {}),
        ("battle log", {}),
        ("battle export", {}),
        ("battle export", {"whole": True}),
        ("battle join", {"side": "Sathar", "ships": "S1"}),
        ("battle handover", {"ships": "S1"}),
        ("map", {}),
        ("ship", {"ship": "S1"}),
        ("character crew", {}),
        ("character crew", {"ship": "S2"}),
        ("gm look", {"side": "Sathar"}),
        ("gm edit", {"ship": "S1", "hull": 999}),
        ("gm remove", {"ship": "S1"}),
        ("gm destroy", {"ship": "S1"}),
        ("gm planet", {"at": "0,-5000"}),
        ("gm stance", {"side": "Sathar", "stance": "allied", "toward": "UPF"}),
        ("gm spawn", {"class": "fighter", "side": "UPF", "at": "5,5", "tag": "S2"}),
    ],
    [("gm edit", "ship"), ("gm rewind", "to"), ("battle join", "ships"), ("ship", "ship"), ("character crew", "ship")],
)
CAMPAIGN_LOOKS = (
    [
        ("campaign status", {}),
        ("campaign status", {"side": "Sathar"}),
        ("campaign log", {}),
        ("campaign log", {"side": "Sathar"}),
        ("campaign export", {}),
        ("campaign crew", {"ship": "Viper", "station": "pilot"}),
        ("campaign edit", {"what": "ship", "side": "Sathar", "target": "Viper", "value": "hull 999"}),
    ],
    [("campaign crew", "ship"), ("campaign edit", "target")],
)


async def all_that_is_shown(channel, member, other, looks):
    commands, suggestions = looks
    results = [
        await member.slash(channel, name, **options, **({"to": other} if "handover" in name else {}))
        for name, options in commands
    ]
    results += [await member.click(report, label="Details") for report in with_button(channel, "Details")]
    messages = [*public(channel), *(message for result in results for message in answers(result))]
    seen = [message.content for message in messages]
    for file in (file for message in messages for file in message.attachments):
        seen += [file.description, re.sub(rb'"at":"2[^"]+"', b"", await file.read())]
    return seen + [await member.autocomplete(channel, *suggestion, "") for suggestion in suggestions]


def assert_alike(first, second):
    """Each is a list of what several people were shown. Only the times may differ."""
    for one, other in zip(first, second, strict=True):
        for shown, twin in zip(one, other, strict=True):
            assert re.sub(r"<t:[0-9]+", "", repr(shown)) == re.sub(r"<t:[0-9]+", "", repr(twin))
