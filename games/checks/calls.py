"""A call for a check, which each player answers once with a button."""

from msgspec import Struct

from engine.characters.character import HIGHEST_SCORE, Character
from engine.characters.tables import TABLES, check_named
from engine.common.refusal import Refusal
from games import characters
from games.checks import rolling
from games.checks.referees import refereed
from games.records.sessions import Asker
from games.store import Db, Store, check_calls, parties
from games.store.check_calls import Call, CheckRequest, CheckResult

MOST_ANSWERS = 25

_EXPERT = Character(
    "", "", "", dict.fromkeys(TABLES.abilities, HIGHEST_SCORE), dict.fromkeys(TABLES.skills, TABLES.highest_level)
)


class Standing(Struct, frozen=True):
    """`awaited` holds the party's members who have not rolled. A call with no party is open to anyone."""

    call: Call
    name: str
    results: list[CheckResult]
    awaited: list[int]


def ask(store: Store, asker: Asker, number: int, request: CheckRequest) -> Standing:
    """The referee's party is asked. In a channel with no party, anyone may ask, and anyone may answer."""
    _require_possible(request)
    with store.write() as db:
        party = _party(db, asker)
        call = Call(asker.user, party, request)
        check_calls.add(db, number, call)
        return _standing(db, number, call)


def roll_in_secret(store: Store, asker: Asker, request: CheckRequest) -> Standing:
    _require_possible(request)
    with store.read() as db:
        party = _party(db, asker)
        if party is None:
            raise Refusal(
                "Only a party's referee can roll in secret for everyone. Leave out private, or use /party new."
            )
        results = [_attempt(request, character) for character in parties.crew(db, party).values()]
    return Standing(Call(asker.user, party, request), _name(request), _in_order(results), [])


def answer(store: Store, user: int, number: int) -> Standing:
    """A second press rolls nothing, and shows how the call stands."""
    with store.write() as db:
        call, answers = _find(db, number), check_calls.answers(db, number)
        if user not in answers:
            if call.party is None and len(answers) >= MOST_ANSWERS:
                raise Refusal(f"A call takes {MOST_ANSWERS} answers. Roll yours with /check.")
            rolling_now = [characters.find(db, user).character] if call.party is None else _crews(db, call).get(user)
            if not rolling_now:
                raise Refusal("That check is for the party's characters, and none is yours. /party join brings one in.")
            check_calls.answer(db, number, user, [_attempt(call.request, each) for each in rolling_now])
        return _standing(db, number, call)


def answer_for_the_rest(store: Store, user: int, number: int) -> Standing:
    with store.write() as db:
        call = _find(db, number)
        group = parties.get(db, call.party) if call.party else None
        if not group or group.referee != user:
            raise Refusal("Only the party's referee can roll for the others.")
        answers = check_calls.answers(db, number)
        for member, crew in _crews(db, call).items():
            if member not in answers:
                check_calls.answer(db, number, member, [_attempt(call.request, each) for each in crew])
        return _standing(db, number, call)


def _require_possible(request: CheckRequest) -> None:
    """What even an expert could not roll is the referee's mistake, and is refused before anyone is asked."""
    rolling.roll(request, _EXPERT)


def _party(db: Db, asker: Asker) -> int | None:
    own = refereed(db, asker)
    if len(own) > 1:
        raise Refusal("You referee several parties here. Ask in the party's own channel.")
    if not own and parties.in_channel(db, asker.channel):
        raise Refusal("Only the party's referee can ask it for a check. Leave out party to roll your own.")
    if own and not parties.crew(db, own[0].id):
        raise Refusal("The party has no characters yet. Each player brings one in with /party join.")
    return own[0].id if own else None


def _find(db: Db, number: int) -> Call:
    call = check_calls.get(db, number)
    if call is None:
        raise Refusal("That call for a check is over. Roll with /check.")
    return call


def _crews(db: Db, call: Call) -> dict[int, list[Character]]:
    members = parties.members(db, call.party) if call.party else []
    return {member.user: list(member.characters.values()) for member in members if member.characters}


def _attempt(request: CheckRequest, character: Character) -> CheckResult:
    try:
        return rolling.roll(request, character)
    except Refusal as refusal:
        return CheckResult(character.name, _name(request), "cannot try", str(refusal), "")


def _name(request: CheckRequest) -> str:
    what = check_named(request.skill)
    return TABLES.abilities.get(what, what)


def _in_order(results: list[CheckResult]) -> list[CheckResult]:
    return sorted(results, key=lambda each: -each.order)


def _standing(db: Db, number: int, call: Call) -> Standing:
    answers = check_calls.answers(db, number)
    results = _in_order([each for rolled in answers.values() for each in rolled])
    return Standing(call, _name(call.request), results, [user for user in _crews(db, call) if user not in answers])
