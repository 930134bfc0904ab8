"""A referee reads and checks the characters that players have brought to their party."""

from engine.characters.character import Character
from engine.common.refusal import Refusal
from engine.common.user_input import pick
from games import characters
from games.characters import CharacterSheet
from games.checks import rolling
from games.records.sessions import Asker
from games.store import Db, Store, parties
from games.store import characters as stored_characters
from games.store.check_calls import CheckRequest, CheckResult
from games.store.parties import PartyGroup


def refereed(db: Db, asker: Asker) -> list[PartyGroup]:
    """Returns the parties within reach of this channel that the asker referees."""
    near = parties.within_reach(db, asker.guild, asker.channel, asker.user)
    return [group for group in near if group.referee == asker.user]


def sheets(store: Store, asker: Asker, player: int, name: str | None) -> list[CharacterSheet]:
    """A referee reads only the characters that a player has brought to their party."""
    with store.read() as db:
        found = _brought(db, asker, player, name)
        if not found:
            raise Refusal(
                "Only a party's referee can read another player's sheet, once that character has joined the party. "
                "The player can show it with /character sheet public:True."
            )
        return [CharacterSheet(character, stored_characters.by_the_book(db, asker.guild)) for character in found]


def check_player(
    store: Store,
    asker: Asker,
    moderator: bool,
    player: int,
    request: CheckRequest,
    name: str | None,
    typed: rolling.TypedFigures,
) -> list[CheckResult]:
    """A referee checks the player's characters in the party, and a moderator the active one."""
    with store.read() as db:
        found = _brought(db, asker, player, name)
        if not found and not moderator:
            raise Refusal(
                "Checking another player's character needs Manage Messages, or to be the referee of its party. "
                "Type their figures instead."
            )
        if not found and name is not None:
            raise Refusal("Another player is checked with their active character. Leave out the character.")
        found = found or [characters.find(db, player).character]
    return [rolling.roll(request, character, typed) for character in found]


def _brought(db: Db, asker: Asker, player: int, name: str | None) -> list[Character]:
    members = [member for group in refereed(db, asker) for member in parties.members(db, group.id)]
    found = {each.name: each for member in members if member.user == player for each in member.characters.values()}
    return [pick(name, found, "character")] if found and name is not None else list(found.values())
