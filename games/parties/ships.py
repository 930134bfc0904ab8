"""The party commands that need more than its books: saved designs, a player's characters, or the referee's say."""

from dataclasses import dataclass

from engine.common.refusal import Refusal
from engine.common.text import capitalised, count
from engine.common.user_input import pick, read_number
from engine.model.ship_classes import standard_classes
from engine.party import crewing, edits, journeys, upkeep
from engine.scenarios.fleets import read_fleet
from engine.travel.jumps import Way
from engine.vessels.crews import Characters
from engine.vessels.vessel import Model, design_model, stock_model
from games import characters
from games.parties.access import is_referee
from games.parties.changes import PartyChange, changing
from games.records.sessions import Asker
from games.shipyard import designs
from games.store import Store, parties


def class_names(store: Store, asker: Asker) -> list[str]:
    with store.read() as db:
        return [*designs.usable(db, asker.guild, asker.user), *standard_classes()]


def _model(change: PartyChange, asker: Asker, typed: str) -> Model:
    saved, catalogue = designs.usable(change.db, asker.guild, asker.user), change.books.catalogue
    name, *more = read_fleet(typed, saved)
    if more:
        raise Refusal("Give one class or design. Each ship is added by itself, with its own name.")
    if name in saved:
        return design_model(name, saved[name].design, catalogue)
    return stock_model(name, standard_classes()[name], catalogue)


def add(store: Store, asker: Asker, design: str, name: str, buy: bool) -> PartyChange:
    """Members can buy a ship, and only the referee can give one."""
    with changing(store, asker) as change:
        model = _model(change, asker, design)
        if not (buy or is_referee(change.group, asker)):
            raise Refusal(
                f"Only the referee can give the party a ship. To pay {model.price:,} Cr for it, set buy. "
                "/shipyard share lets the referee use your design."
            )
        edits.add_ship(change.books, model, name, buy)
    return change


def refit(store: Store, asker: Asker, design: str, ship: int) -> PartyChange:
    with changing(store, asker) as change:
        upkeep.refit(change.books, ship, _model(change, asker, design))
    return change


def refit_quote(store: Store, asker: Asker, design: str, ship: int) -> tuple[str, str]:
    """Returns the design's full name, and what the refit would take."""
    with changing(store, asker) as change:
        model = _model(change, asker, design)
        price, days, work = upkeep.refit_quote(change.books, ship, model)
    party = change.books.party
    return model.name, (
        f"Refit {party.ships[ship].name} as {model.name}? {capitalised(work)}. "
        f"It takes {count(days, 'day')} and {price:,} Cr, and the purse has {party.credits:,}."
    )


def station(
    store: Store, asker: Asker, typed: str, ship: str | int | None, who: str | int | None, empty: bool = False
) -> PartyChange:
    """A player posts their own characters, and the referee or the captain anyone's."""
    with changing(store, asker) as change:
        books, members = change.books, parties.members(change.db, change.group.id)
        own = next((member.characters for member in members if member.user == asker.user), {})
        allowed = books.crew if is_referee(change.group, asker) or asker.user == change.group.captain else own
        if empty and who:
            raise Refusal("Name a character or set empty, not both.")
        chosen = None if empty else _character(change, asker, who, own)
        number = books.party.ship_named(ship)
        vessel = books.party.ships[number]
        before = dict(vessel.officers)
        post = crewing.take_station(books, number, typed, chosen)
        for moved in (chosen, before.get(post)):
            if moved and moved in books.crew and moved not in allowed:
                raise Refusal(f"Only their player, the captain or the referee can move {books.crew[moved].name}.")
        if chosen:
            change.remarks.append(f"{books.crew[chosen].name} is now the {post} of {vessel.name}.")
            change.only_remarks = True
    return change


def _character(change: PartyChange, asker: Asker, who: str | int | None, own: Characters) -> int:
    crew = change.books.crew
    if isinstance(who, str):
        return pick(who, {each.name: number for number, each in crew.items()}, "character in the party called")
    if who in crew and who:
        return who
    if who or not own:
        raise Refusal("That needs a character who is in the party. Bring one with /party join, or name a member's.")
    if not characters.has_active(change.db, asker.user):
        return next(iter(own))
    active = characters.find(change.db, asker.user).id
    return active if active in own else next(iter(own))


def jump(store: Store, asker: Asker, to: str, way: Way, hurry: int | None, leave_behind: bool) -> PartyChange:
    with changing(store, asker) as change:
        if way != "charted" and not is_referee(change.group, asker):
            raise Refusal("An uncharted route can lose the ships for good, so the referee gives that command.")
        journeys.travel(change.books, journeys.legs_to(change.books, to, way, hurry), leave_behind)
    return change


@dataclass(frozen=True)
class PartyEdit:
    """Whatever is None stays as it is."""

    ship: str | int | None = None
    change: str | None = None
    rename: str | None = None
    design: str | None = None
    at: str | None = None
    wait: int | None = None
    day: int | None = None
    astrogator: int | None = None
    clear_wages: bool = False


def edit(store: Store, asker: Asker, wanted: PartyEdit) -> PartyChange:
    with changing(store, asker, referee_only=True) as change:
        books = change.books
        if wanted.ship or wanted.change or wanted.rename or wanted.design:
            _edit_ship(change, asker, wanted)
        if wanted.at:
            edits.move(books, wanted.at)
        if wanted.wait is not None:
            edits.wait(books, wanted.wait)
        if wanted.day is not None:
            edits.set_day(books, wanted.day)
        if wanted.astrogator is not None:
            edits.hire_astrogator(books, wanted.astrogator)
        if wanted.clear_wages:
            edits.forgive_wages(books)
        if not books.lines:
            raise Refusal("Give something to change, such as change: hull 20, T 1, or at: Cassidine.")
    return change


def _edit_ship(change: PartyChange, asker: Asker, wanted: PartyEdit) -> None:
    books = change.books
    number = books.party.ship_named(wanted.ship)
    if wanted.design:
        edits.rebuild_ship(books, number, _model(change, asker, wanted.design))
    if wanted.change or not (wanted.rename or wanted.design):
        edits.edit_ship(books, number, wanted.change or "")
    if wanted.rename:
        edits.rename_ship(books, number, wanted.rename)


def change_purse(store: Store, asker: Asker, typed: str, why: str) -> PartyChange:
    """Members can spend what is there. Only the referee can add to it, or run it into debt."""
    credits = read_number(typed.strip().lower().removesuffix("credits").removesuffix("cr"), "sum")
    with changing(store, asker) as change:
        if not (is_referee(change.group, asker) or 0 <= -credits <= change.books.spendable):
            raise Refusal(
                f"Only the referee can add to the purse or overdraw it. It has {change.books.party.credits:,} Cr. "
                "To spend some, put a minus sign before the sum."
            )
        edits.change_purse(change.books, credits, why)
    return change
