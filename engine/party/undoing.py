"""What one change replaced, figure by figure, so that it can be taken back without touching what came after."""

from typing import Any

import msgspec

from engine.party.state import Party

# A figure's name, such as `day`, `owed/7` or `ships/2/fuel_used`, and its plain value. None stands for its default.
OldValues = dict[str, Any]

# The purse is put right from the ledger, and XP or wages that were spent stay spent.
_KEPT = ("credits", "overpaid", "advanced")
_NOT_FOUGHT_WITH = ("officers", "name")


def _figures(party: Party) -> OldValues:
    figures: OldValues = msgspec.json.decode(msgspec.json.encode(party))
    for number, ship in figures.pop("ships").items():
        figures |= {f"ships/{number}/{name}": value for name, value in ship.items()}
    # Joining can bring a character's wages with it, and an undo of some earlier change must leave those.
    wages = figures.pop("owed")
    return figures | {f"owed/{character}": owed for character, owed in wages.items()}


def replaced(before: Party, after: Party) -> OldValues:
    old, new = _figures(before), _figures(after)
    return {name: old.get(name) for name in old | new if old.get(name) != new.get(name) and name not in _KEPT}


def restored(party: Party, old: OldValues) -> Party:
    plain: OldValues = {"ships": {}, "owed": {}}
    for name, value in (_figures(party) | old).items():
        if value is None:
            continue
        match name.split("/"):
            case ["ships", number, figure]:
                plain["ships"].setdefault(number, {})[figure] = value
            case ["owed", character]:
                plain["owed"][character] = value
            case _:
                plain[name] = value
    # A ship that the change added has lost its name with it.
    plain["ships"] = {number: ship for number, ship in plain["ships"].items() if "name" in ship}
    return msgspec.convert(plain, Party, str_keys=True)


def bears_on(old: OldValues, number: int) -> bool:
    """Returns whether a change matters to a battle that this ship is in: it alters the ship, the day or the place."""
    own = f"ships/{number}/"
    return any(
        name in ("day", "at", "deep") or (name.startswith(own) and name.removeprefix(own) not in _NOT_FOUGHT_WITH)
        for name in old
    )
