"""A party in words: its status, a ship's record sheet, its log and its ledger."""

from collections.abc import Iterable, Iterator

from cogs.shared import File, Markup, Text, bold, channel_link, join, lines, mention, small
from engine.characters.crews import effect, stations
from engine.characters.skills import SPACER_SKILLS, way_to
from engine.common.text import capitalised, count, listing
from engine.party import journeys, ship_view
from engine.party.crewing import wages_owed
from engine.party.state import LogLine, Party, PartyShip
from engine.party.wording import condition_words, fuel_words
from engine.reports.status import ship_status
from engine.vessels.crews import crew_level, officers
from games.parties.access import PartyView
from games.parties.logs import Logged
from games.workers import heavy
from images.record import draw_record

PAGE = 12


def standing(party: Party) -> str:
    return f"Day {party.day:,} · {party.place} · {party.credits:,} Cr"


def status(seen: PartyView) -> Markup:
    books, party = seen.books, seen.books.party
    owed, daily = sum(wages_owed(books).values()), sum(books.daily_wages().values())
    yard = f"The yard here mends a system or {books.yard.repairs} hull points a day." if books.yard else None
    return lines(
        bold(party.name),
        standing(party),
        f"Wages owed: {owed:,} Cr, rising {daily:,} a day." if owed else None,
        small(yard or "There is no yard here."),
        "",
        *(_ships(seen) if party.fleet else ["No ship yet. The referee gives one from the panel, or with /party add."]),
        "",
        *(_crew(seen) if seen.members else ["No crew yet. Players press Join, or use /party join."]),
        small("Expected back: " + listing(party.berths, 12)) if party.berths else None,
        small("Referee: " + (mention(seen.group.referee) if seen.group.referee else "the server's managers")),
    )


def training(seen: PartyView, user: int) -> Markup | None:
    """A new character has no spacer skill, so their player is told the shortest way to each station."""
    member = seen.member(user)
    characters = list(member.characters.values()) if member else []
    if not characters or any(character.level(*SPACER_SKILLS) for character in characters):
        return None
    character = characters[0]
    ways = sorted((way_to(character, skill, book=seen.by_the_book) for skill in SPACER_SKILLS), key=lambda way: way.xp)
    return lines(
        "",
        f"To hold a station, {character.name} needs one of these from /character train, and has {character.xp:,} XP:",
        *(small(f"{way.xp} XP: {', then '.join(way.steps)}") for way in ways),
    )


def _ships(seen: PartyView) -> Iterator[Text]:
    for number, ship in seen.books.party.fleet.items():
        yield bold(ship.name) + ship.after_name
        if battle := seen.fighting.get(number):
            yield "In battle" + (": " + channel_link(battle.channel) if battle.channel else "")
        else:
            yield capitalised(condition_words(ship, seen.books.catalogue)) + "."


def _crew(seen: PartyView) -> Iterator[Text]:
    fleet, group = seen.books.party.fleet, seen.group
    posts = {
        who: station if len(fleet) == 1 else f"{station} of {ship.name}"
        for ship in fleet.values()
        for station, who in ship.officers.items()
    }
    for member in seen.members:
        played = (f"{each.name}, {posts.get(who, 'no station')}" for who, each in member.characters.items())
        rank = " (captain)" if member.user == group.captain else ""
        yield f"{'; '.join(played) or 'No character yet'} · " + mention(member.user) + rank
    if group.captain_readies:
        yield small("In a battle, the captain's Ready stands for all.")


def line_words(line: LogLine) -> Markup:
    return join(" ", [line.text, *([bold(f"{line.credits:+,} Cr")] if line.credits else [])])


def log(logged: Iterable[Logged]) -> Iterator[Text]:
    """Gives the lines oldest first, under a heading for each day and place."""
    heading = None
    for line, user, _ in reversed(list(logged)):
        if heading != (heading := f"Day {line.day:,} · {line.place}"):
            yield small(heading)
        yield line_words(line) + (" · " + mention(user) if user else "")


def ledger(logged: Iterable[Logged]) -> Iterator[Text]:
    for line, _, purse in reversed(list(logged)):
        yield line_words(line)
        yield small(f"Day {line.day:,} · leaves {purse:,} Cr")


def record_sheet(seen: PartyView, number: int, logged: list[Logged]) -> tuple[Markup, File]:
    books, party, ship = seen.books, seen.books.party, seen.books.party.ships[number]
    view = ship_view.view_of(ship, party.name, books.crew)
    shown = view.ships[ship_view.TAG]
    crew = [f"{name}, {station}: {effect(shown, view.tables, station)}" for station, name in shown.crew.names.items()]
    empty = [station for station in stations(shown, view.tables) if station not in officers(ship, books.crew)]
    where = "Lost." if ship.lost else f"In {ship.left_at or party.place}, day {party.day:,}."
    facts = [capitalised(condition_words(ship, books.catalogue)) + ".", *_service(seen, ship)]
    text = lines(
        bold(ship.name) + ship.after_name,
        *facts,
        *crew,
        small(f"Empty: {', '.join(empty)}") if empty else None,
        "",
        bold("Its log"),
        *log(logged),
    )
    fuel = capitalised(fuel_words(ship, books.catalogue))
    name, picture, _ = heavy(draw_record, view, ship_view.TAG, f"{where} {fuel}".strip())
    # The first line of a status is the ship's course, which it has only in a battle.
    alt = " ".join([f"Record sheet of {ship.name}.", *ship_status(view, ship_view.TAG).lines[1:]])
    return text, File(name, picture, alt)


def _service(seen: PartyView, ship: PartyShip) -> Iterator[str]:
    if journeys.overhaul_due(seen.books, ship):
        yield "Its engines are due an overhaul, which will delay its next jump."
    if ship.battles:
        level = f" Its hands are level {crew_level(ship)}." if crew_level(ship) else ""
        yield f"{count(ship.battles, 'battle')}, {count(ship.kills, 'kill')}.{level}"
