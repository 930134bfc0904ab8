"""Rolls that a player has saved under names."""

import re
from collections.abc import Mapping

from engine.common.refusal import Refusal, quote
from engine.common.user_input import fold, plain
from engine.rolls.limits import LONGEST_NAME
from engine.rolls.notation import ONE_ROLL, parse

_NAME = r"[^\W\d_](?:[\w' ]|-(?=[^\W\d]))*+"
_USE = re.compile(rf"\s*+(?:(?P<repeats>\d++)\s?x?\s++)?(?P<name>{_NAME})(?P<change>[-+*/].*)?", re.IGNORECASE)


def tidy_name(typed: str) -> str:
    """Returns a name that cannot be mistaken for notation."""
    name = " ".join(plain(typed).split())
    if not re.fullmatch(_NAME, name) or len(name) > LONGEST_NAME:
        raise Refusal(
            f"A saved roll's name starts with a letter, and has up to {LONGEST_NAME} letters, digits and spaces."
        )
    if _is_roll(name) or not _is_roll(f"({name}) d6"):
        raise Refusal(f"{quote(name)} looks like dice. Choose another name for the roll.")
    return name


def expanded(typed: str, saved: Mapping[str, str]) -> str:
    """Returns the text with its saved rolls written out, as in `laser`, `3x laser` or `laser -20; punch`."""
    names = {fold(name): name for name in saved}

    def written_out(piece: re.Match[str]) -> str:
        use = _USE.fullmatch(plain(piece[0]))
        if not use or not (name := names.get(fold(use["name"]))):
            return piece[0]
        dice, rolls = saved[name], parse(saved[name])
        if len(rolls) == 1 and not rolls[0].label:
            repeats = f"{use['repeats']}x " if use["repeats"] else ""
            return f"({name}) {repeats}{dice}{use['change'] or ''}"
        if use["repeats"] or use["change"]:
            raise Refusal(f"{quote(name)} has a label or several rolls, so it is rolled as it is. Type its name alone.")
        return dice

    return ONE_ROLL.sub(written_out, typed)


def _is_roll(typed: str) -> bool:
    try:
        parse(typed)
    except Refusal:
        return False
    return True
