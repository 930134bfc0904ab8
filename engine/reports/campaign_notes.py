"""The words for a campaign's news, ledger, result and edits. `notes.py` fills them in."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from engine.common.text import count, listing
from engine.model.notes import CampaignCode

TEMPLATES: dict[CampaignCode, str] = {
    "system-taken": "{side} took {system}.",
    "system-captured": "{side} took {system} from {holder}.",
    "battle-won": "{title}: {winner} won. {losses}",
    "battle-drawn": "{title}: nobody won. {losses}",
    "battle-forfeited": "{title} is forfeited: {absent} had no ship left to bring.",
    "battle-settled": "At {system}, {side} had {classes}. With a forecast of {chance}%, it was settled at once.",
    "stations-bombarded": "{side} destroyed {ship_names} at {system}, from beyond the range of any reply.",
    "side-withdrew": "{side} withdrew a fleet from {system} without fighting.",
    "ships-run-down": "{side} lost {ship_names} to the pursuit at {system}.",
    "battle-forecast": "A battle opens at {system}. The forecast gives you {chance}%.",
    "battle-unseen": "A battle opens at {system}. No enemy is in sight yet, so there is no forecast.",
    "ships-damaged": "Hull left after the battle at {system}: {hulls}.",
    "fleet-trapped": "{fleet} could not withdraw from {system}, and must fight.",
    "fleet-chased": "{fleet} was too slow to get away clean: {ship} took {damage} damage, on {dice}d10.",
    "fleet-stood-off": "{fleet} will not renew the battle at {system}, unless you tell it to attack.",
    "fleet-unopposed": "{fleet} has no enemy left to fight at {system}.",
    "side-conceded": "{side} conceded.",
    "side-eliminated": "{side} has no ship and no yard left, and is out.",
    "enemy-sighted": "{side} is sighted at {system}, with {classes}.",
    "system-lost": "{system} is lost.",
    "fleet-set-out": "{side}: {fleet} ({size}) set out for {to}, due {arrival}.",
    "fleet-turned-back": "{side}: {fleet} ({size}) turned back for {to}, due {arrival}.",
    "fleet-reached": "{side}: {fleet} reached {to}.",
    "fleet-lost-in-jump": "{side}: {fleet} ({size}) misjumped on the way to {to}{check}, and is lost for good.",
    "fleet-refitting": "{side}: {fleet} left by {system} to refit, and can be back {arrival}.",
    "reserve-entered": "{side}: {fleet} appeared at {system}, on a roll of {roll}.",
    "period-over": "That ends {period}.",
    "fighters-lost": "{side} lost {ship_names}, with no carrier or station to land on.",
    "replacements-arrived": "{side} has replacements, in the fleet {fleet}: {ship_names}.",
    "fleet-broke-off": "{fleet} has broken off toward {to}. It can coast, or turn back.",
    "risk-survived": "{fleet} made its risk jump to {to}{check}.",
    "militia-recalled": "{fleet} is called back to {home}, which the enemy has entered.",
    "wave-chosen": "An even first wave was sent in place of your orders. {note}",
    "wait-over": "{fleet} has waited as long as it was told to.",
    "too-slow": "It can make only {boxes} a day: one for each ADF, but one with a damaged hull or by a start circle.",
    "not-under-way": "It is not between the stars.",
    "too-far-for-militia": "The militia of {home} stays within one jump of home while a station stands there.",
    "militia-needed": "The militia of {home} must be at home while the enemy is there.",
    "wave-too-small": "At least {least} ships besides fighters must enter at the start, and {total} have orders.",
    "wave-too-narrow": "At most half of a wave may use one start circle, and {circle} has {most} of its {total} ships.",
    "out-of-supply": "{system} is out of supply.",
    "no-working-yard": "{system} has no yard that you can use.",
    "side-retreated": "{side} retreated{condition}",
    "retreat-judged": "{side} retreated{condition}, with {tally} left against it",
    "retreat-marginal": "marginally. {side} retreated{condition}, but with {tally} left against it",
    "both-won": "both sides met their aims at once",
    "fleet-arrived": "{fleet} has arrived at {to}{check}.",
    "fleet-misjumped": "{fleet} misjumped on the way to {to}{check}, and is lost in deep space.",
    "fleet-vanished": "{fleet} misjumped on the way to {to}{check}, and is lost for good, with {ship_names}.",
    "fleet-still-lost": "{fleet} is still lost in deep space{check}.",
    "fleet-located": "{fleet} has found its location{check}. It must plot a new route: give it a jump.",
    "fleet-retreating": "{fleet} will fall back to {to}, unless you order otherwise.",
    "fleet-cornered": "{fleet} cannot get away as it is, and will fight again, unless you order otherwise.",
    "route-charted": "The route from {origin} to {to} is now charted, for you alone and one way only.",
    "probe-sent": "A probe has left {origin} for {to}. Its answer is due in round {due}.",
    "probe-answered": "The probe from {origin} to {to} has answered, so charting it is far safer.",
    "systems-mended": "The crews of {fleet} have mended its systems.{hulls_damaged}",
    "systems-mending": "The crews of {fleet} are mending its systems.{hulls_damaged}",
    "fleet-repaired": "{fleet} is repaired at {system}.",
    "fleet-under-repair": "{fleet} is still under repair at {system}.",
    "fleet-resupplied": "{fleet} is resupplied.",
    "fleet-part-supplied": "{fleet} is resupplied, but the credits ran out for {short} of its ships.",
    "build-finished": "{ship} is finished at {system}, and joins {fleet}.",
    "build-lost": "{ship} was lost on the slips at {system}.",
    "crew-promoted": "The crew of {ship} has reached level {level}.",
    "held-in-reserve": "The battle has no room for every ship. In reserve: {ship_names}.",
    "fleet-order-failed": "{fleet} could not {verb}, and holds for new orders. {note}",
    "computer-refused": "The computer's order was refused. {note}",
    "forces-edited": "The GM {note}.",
    "already-there": "It would already be at {origin}.",
    "already-charted": "The route from {origin} to {to} is charted already. Use jump.",
    "no-route": "No charted route leads from {origin} to {to}. A new one can be tried with chart.",
    "too-far-to-risk": "A risk jump is one jump. From {origin}, the first on the way to {to} is to {first}.",
    "no-star-drive": "{ship_names} cannot jump, with no working star drive. Repair, or leave behind with split.",
    "not-confirmed": "The way to {to} is unprobed, and the order to try it was not confirmed.",
    "already-probed": "A probe has already gone from {origin} to {to}.",
    "probe-too-dear": "A probe costs {price:,} Cr, and there are {credits:,}.",
    "too-dear": "{note} would cost {price:,} Cr, and there are {credits:,}.",
    "no-supplies": "Ammunition is to be had only in a system that you hold, or from a freighter in the fleet.",
    "opening-balance": "Opening balance",
    "income": "Income",
    "trade": "Freight",
    "fuel-bought": "Fuel for {fleet}, to {to}",
    "probe-bought": "Probe to {to}",
    "repairs-bought": "Repairs to {fleet}",
    "ammunition-bought": "Ammunition for {fleet}",
    "build-bought": "Building {ship}",
    "build-refunded": "Cancelled {ship}",
    "credits-adjusted": "The GM's adjustment",
    "entries-damaged": "Entries that were damaged",
    "last-side-left": "no other side is left",
    "series-over": "the series is over, on points ({scores})",
    "aim-met": "by {aim}",
    "aims-tied": "several sides met their aims at once, so income decides ({scores})",
    "rounds-over": "the last round is over, so income decides ({scores})",
    "ended-by-gm": "the GM ended the campaign",
    "public-edit": "the GM {note}",
    "secret-edit": "the GM changed the forces of {side} ({edit})",
    "credits-set": "set {side}'s credits to {typed}",
    "credits-added": "gave {side} {credits:,} Cr",
    "credits-taken": "took {credits:,} Cr from {side}",
    "astrogators-set": "gave {side} astrogators of level {level}",
    "points-set": "set {side}'s points to {points}",
    "holder-set": "gave {system} to {side}",
    "holder-removed": "gave {system} to nobody",
    "income-set": "set the income of {system} to {credits:,} Cr",
    "yard-set": "gave {system} a class {grade} yard",
    "yard-removed": "gave {system} no yard",
    "system-added": "put {system} on the map",
    "route-added": "charted a route between {origin} and {to}",
    "route-removed": "closed the route between {origin} and {to}",
    "fleet-moved": "moved {fleet} to {to}",
    "ship-added": "added {ship} to {fleet} at {system}",
    "ships-removed": "removed {removed}",
    "ship-changed": "changed {ship}: {typed}",
    "aim-set": "let {side} win by {aim}",
    "aim-removed": "left {side} no aim but income",
    "setting-set": "set {setting} to {typed}",
}


def tally_name(class_name: str | None, kinds: Sequence[str]) -> str:
    """Returns what a tally counts, in the singular."""
    if class_name or len(kinds) == 1:
        return class_name or kinds[0]
    return {frozenset(): "ship", frozenset(("scout", "ship")): "starship"}.get(frozenset(kinds)) or " or ".join(kinds)


def tally_words(number: int, class_name: str | None, kinds: Sequence[str]) -> str:
    name = tally_name(class_name, kinds)
    return count(number, name, plural(name))


def plural(name: str) -> str:
    return name + ("es" if name.endswith("s") else "s")


def retreat_words(test: str, tally: dict[str, Any], every: int | None) -> str:
    things = plural(tally_name(tally["class_name"], tally["kinds"]))
    words = {
        "loses": f"losing {tally_words(**tally)}",
        "destroys_under": f"destroying fewer than {tally_words(**tally)}",
        "outlost": f"losing more {things} than the enemy's regulars",
    }[test]
    return f"{words} in {_period_words(every)}" if every else words


def _period_words(rounds: int) -> str:
    return "a tenday" if rounds == 10 else f"a period of {rounds} rounds"


def aim_words(hold: Sequence[str], systems: int, credits: int, destroy: Sequence[dict[str, Any]] = ()) -> str:
    parts = [f"destroying {listing(tally_words(**tally) for tally in destroy)}"] if destroy else []
    if hold:
        parts.append(f"holding {listing(hold, 20)}")
    if systems:
        parts.append(f"holding {systems} systems")
    if credits:
        parts.append(f"having {credits:,} Cr")
    return ", and ".join(parts)


def class_counts(classes: Sequence[str]) -> str:
    return listing((f"{name} ×{number}" if number > 1 else name for name, number in Counter(classes).items()), 12)


def _check_words(check: dict[str, int] | None) -> str:
    return f" (rolled {check['roll']}, needing {check['chance']} or less)" if check else ""


# These say how a figure is shown, by its name.
SHOWN: dict[str, Callable[[Any], str]] = {
    "absent": " and ".join,
    "aim": lambda aim: aim_words(**aim),
    "arrival": lambda due: f"{'on day' if due['in_days'] else 'in round'} {due['round']}",
    "boxes": lambda boxes: count(boxes, "box", "boxes"),
    "condition": lambda condition: f" on {retreat_words(**condition)}" if condition else "",
    "period": _period_words,
    "size": lambda ships: count(ships, "ship"),
    "tally": lambda tally: tally_words(**tally),
    "check": _check_words,
    "classes": class_counts,
    "hulls": lambda hulls: listing(f"{name} {left}/{full}" for name, left, full in hulls),
    "hulls_damaged": lambda damaged: " Its hulls need one of your yards." if damaged else "",
    "losses": lambda losses: " ".join(f"{side} lost {listing(ships) or 'no ship'}." for side, ships in losses),
    "removed": ", ".join,
    "scores": lambda scores: ", ".join(f"{side} {score:,}" for side, score in scores),
    "ship_names": listing,
}
