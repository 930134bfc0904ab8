"""The words for each note."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from engine.model.notes import Code, Note, Obstacle
from engine.model.view import View
from engine.reports import campaign_notes
from engine.reports.phrases import whereabouts


class Wording(NamedTuple):
    """A report keeps only a ship's last note on each topic."""

    template: str
    topic: str = ""


WORDINGS: dict[Code, Wording] = {
    "screen-raised": Wording("raised its {system}", "screen"),
    "screen-lowered": Wording("lowered its screen", "screen"),
    "mask-released": Wording("released a masking screen", "mask"),
    "mask-lost": Wording("lost its masking screen", "mask"),
    "evaded": Wording("evaded", "evasion"),
    "evaded-slowly": Wording("evaded, at half speed", "evasion"),
    "evasion-burn": Wording("burned {thrust} to the {facing} to pay for its evasion", "evasion"),
    "orbit-entered": Wording("entered orbit round {planet}", "orbit"),
    "orbit-left": Wording("left orbit", "orbit"),
    "gravity-swing": Wording("was swung {degrees} by gravity", "gravity"),
    "gravity-bend": Wording("was swung by gravity", "gravity"),
    "gravity-pull": Wording("was pulled toward {planet}", "gravity"),
    "skimmed": Wording("skimmed the planet", "gravity"),
    "surrendered": Wording("surrendered", "surrender"),
    "docked": Wording("docked at {base}", "dock"),
    "evacuating": Wording("took people off {base} (turns still needed: {turns})", "dock"),
    "evacuated": Wording("took the last people off {base}, whose guns fall silent", "dock"),
    "rearmed": Wording("rearmed at {base}", "dock"),
    "rearming-stopped": Wording("could not rearm while {base} was under attack", "dock"),
    "extra-turn-made": Wording("made an extra turn (rolled {roll}, needing {chance})", "navigation"),
    "extra-turn-failed": Wording("failed to make an extra turn (rolled {roll}, needing {chance})", "navigation"),
    "veered": Wording("veered {degrees}, out of control", "navigation"),
    "move-repeated": Wording("repeated its last move, out of control", "navigation"),
    "mine-laid": Wording("laid a mine{at}", "mine"),
    "seeker-dropped": Wording("dropped seeker {seeker}{at}", "laid"),
    "shot-strayed": Wording("aimed its {system} at {target}, but {bystander} was in its path", "wasted"),
    "target-gone": Wording("wasted its {system} on {target}, which was already gone", "wasted"),
    "target-docked": Wording("wasted its {system} on {target}, which had docked", "wasted"),
    "shot-short": Wording("wasted its {system} on {target}, which was out of range", "wasted"),
    "switched": Wording("switched to window {window}, reactor {reactor}", "sensors"),
    "searched": Wording("searched by eye (rolled {roll}, needing {chance} less range)", "sensors"),
    "batteries-drained": Wording("drained its parabatteries", "power"),
    "panels-lost": Wording("lost {area} m² of solar panels", "power"),
    "not-obeyed": Wording("could not carry out “{order}”: {obstacle}"),
    "no-fighters": Wording("had no fighters to launch"),
    "none-to-drop": Wording("had no {system} to drop"),
    "already-mined": Wording("kept its mine, as one already lies in wait{at}"),
    "drop-while-docked": Wording("could not drop a {system} while docked"),
    "no-mask": Wording("could not release a masking screen"),
    "evasion-zigzag": Wording("zig-zagged to pay for its evasion"),
    "speed-short": Wording("could reach only speed {speed}"),
    "no-mr": Wording("had no MR left to turn{at}"),
    "no-thrust": Wording("had no thrust left to burn"),
    "adf-short": Wording("had only {adf} ADF to use"),
    "bays-full": Wording("could not dock: {base} has no free fighter bay"),
    "too-fast-to-orbit": Wording("was too fast to enter orbit round {planet}"),
    "swerved": Wording("changed course to miss {ship}"),
    "swerved-blind": Wording("changed course to miss something"),
    "no-seeker": Wording("had no seeker ready to launch"),
    "no-dormant-seeker": Wording("had no dormant seeker to wake"),
    "seekers-renamed": Wording("woke {old} as {new}; the dormant {new} is now {old}"),
    "order-lapsed": Wording("gave up “{order}”, as {gone} is gone"),
    "order-changed": Wording("fell back on “{instead}”, as {gone} is gone"),
    "targets-lapsed": Wording("left the choice of targets to its gunners, as {gone} is gone"),
    "goal-lapsed": Wording("gave up “{order}” and began to coast, as {gone} is gone"),
    "neutral-provoked": Wording("{side} fired on neutral {neutral}, which will now fire back"),
    "conceded": Wording("{side} conceded"),
    "first-move-won": Wording("{side} won the first move ({rolls})"),
    "initiative-won": Wording("{side} won the initiative ({rolls})"),
    "moves-first": Wording("{side} chose to move first"),
    "moves-last": Wording("{side} chose to move last"),
    "ship-surrendered": Wording("{ship} surrendered"),
    "ship-destroyed": Wording("{ship} was destroyed"),
    "hull-failing": Wording("{ship} is under three-quarters hull"),
    "drive-lost": Wording("{ship} has lost its drive"),
    "steering-lost": Wording("{ship} has lost its steering"),
    "seeker-closing": Wording("seeker {seeker} is closing on a ship"),
    "torpedo-range": Wording("ships are in range for torpedoes or assault rockets"),
    "gunner-fires": Wording("{gunner} fires; the computer's base would be {base}"),
    "computer-fires": Wording("the computer fires; {gunner} would start from {base}"),
    "text": Wording("{text}"),
    **{code: Wording(template) for code, template in campaign_notes.TEMPLATES.items()},
}

OBSTACLES: dict[Obstacle, str] = {
    "knocked-out": "that system is knocked out",
    "empty": "it has no rounds left",
    "docked": "it is docked",
    "no-power": "it lacks the power",
    "one-pile": "heavy beams need a second fission pile",
    "unseen": "the target is not in sight yet",
    "sheltered": "the target is docked",
    "range": "the target is not in range yet",
    "arc": "the target is outside the forward arc",
    "blocked": "the line of fire is blocked",
    "poor-odds": "the odds are poor. Name the weapon to fire anyway",
    "friend-in-path": "a friend is in the path. Name the weapon to fire anyway",
    "no-mount": "its mounts all have other targets",
    "no-shot": "it had no shot then",
    "manoeuvring": "it did not hold its course",
    "apart": "the two ships are not together",
    "ruined": "that repair now needs a station",
    "no-drive": "its drive gives no thrust",
    "no-steering": "its steering is damaged",
    "no-navigation": "its navigation is out",
    "stress": "any manoeuvre would pass its break-up limit, which Aggressive or “stress” can raise",
    "no-planet": "it passed no planet",
}

# These say how a figure is shown, by its name. Any other is shown as it is.
_SHOWN: dict[str, Callable[[Any], str]] = {
    "degrees": lambda degrees: "right" if degrees > 0 else "left",
    "obstacle": OBSTACLES.__getitem__,
    "window": lambda on: "on" if on else "off",
    "reactor": lambda on: "on" if on else "off",
    "rolls": lambda rolls: ", ".join(f"{side} {roll}" for side, roll in rolls),
    "note": lambda stored: words_of(msgspec.convert(stored, Note)),
    **campaign_notes.SHOWN,
}
# These figures depend on a battle's tables or its geometry.
_SHOWN_IN_BATTLE: dict[str, Callable[[View, Any], str]] = {
    "system": lambda view, code: view.tables.name(code),
    "at": whereabouts,
    "facing": lambda view, facing: view.geometry.heading(facing),
}


def words_of(note: Note) -> str:
    """Words a note that needs no battle, such as a campaign's."""
    shown = {name: _SHOWN[name](figure) if name in _SHOWN else figure for name, figure in note.figures.items()}
    return WORDINGS[note.code].template.format_map(shown)


def note_words(view: View, note: Note) -> str:
    """Words a battle's note. A ship's note is worded to follow its tag."""
    shown = {name: show(view, note.figures[name]) for name, show in _SHOWN_IN_BATTLE.items() if name in note.figures}
    return words_of(Note(note.code, note.figures | shown))


def topic_of(note: Note) -> str:
    return str(note.figures.get("topic", WORDINGS[note.code].topic))
