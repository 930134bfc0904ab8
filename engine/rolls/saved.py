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
    if _is_roll(name):
        raise Refusal(f"{quote(name)} looks like dice. Choose another name for the roll.")
    return name


def expanded(typed: str, saved: Mapping[str, str]) -> str:
    """Returns the text with its saved rolls written out, as in `laser`, `3x laser` or `laser -20; punch`."""
    names = {fold(name): name for name in saved}

    def written_out(piece: re.Match[str]) -> str:
        use = _USE.fullmatch(plain(piece[0]))
        if not use or not (name := names.get(fold(use["name"]))):
            return piece[0]
        rolls = parse(saved[name])
        if len(rolls) == 1 and not rolls[0].label and rolls[0].repeats == 1:
            dice = plain(saved[name]).strip("; \r\n") + (use["change"] or "")
            return f"{_repeated(dice, use['repeats'])} # {name}"
        if use["repeats"] or use["change"]:
            raise Refusal(f"{quote(name)} has a label or several rolls, so it is rolled as it is. Type its name alone.")
        return saved[name]

    return ONE_ROLL.sub(written_out, typed)


def _repeated(dice: str, times: str | None) -> str:
    if times is None:
        return dice
    # `3 d6` would be three dice, and `3x 5+d6` a product.
    text = f"{times}x {dice}" if re.match(r"\d*d[\d%]", dice, re.IGNORECASE) else f"{times} {dice}"
    if parse(text)[0].repeats != int(times):
        raise Refusal(f"I cannot repeat {quote(dice)}. Save it with its dice first.")
    return text


def _is_roll(typed: str) -> bool:
    try:
        parse(typed)
    except Refusal:
        return False
    return True
