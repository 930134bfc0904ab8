"""Saved designs. They belong to their user, and are private until shared with a server."""

import re
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

import data
from engine.common.refusal import Refusal
from engine.common.user_input import LONGEST_NAME, fold, pick, tidy_name
from engine.model.ship_classes import ShipClass, standard_classes
from engine.shipyard.catalogue import Catalogue, read_catalogue
from engine.shipyard.design import Design, DesignChange, changed, pasted, read_design
from engine.shipyard.stat_blocks import StatBlock, read_block
from engine.shipyard.stock import appraise, as_design
from engine.shipyard.survey import Survey
from games.records.sessions import Asker
from games.store import Db, Store, designs
from games.store.designs import Saved
from games.workers import heavy

MOST_DESIGNS = 50
MOST_SHARED = 200
FIRST_HULL = 5


class Bench(Struct, frozen=True):
    """A saved design, surveyed with the figures of the server that it is looked at from."""

    id: int
    survey: Survey
    catalogue: Catalogue
    replaced: Design | None = None


def figures_file(db: Db, guild: int | None) -> bytes:
    return designs.figures(db, guild) or data.read("shipyard.toml")


def catalogue(db: Db, guild: int | None) -> Catalogue:
    return designs.catalogue_in(figures_file(db, guild))


def usable(db: Db, guild: int | None, user: int) -> dict[str, Saved]:
    return {name: saved for name, saved in _listed(db, guild, user).items() if not saved.damaged}


def _listed(db: Db, guild: int | None, user: int) -> dict[str, Saved]:
    """Returns the user's own designs, which win any clash of names, and those shared with the server."""
    by_name = {fold(saved.name): saved for saved in (*designs.shared(db, guild), *designs.owned(db, user))}
    return {saved.name: saved for saved in by_name.values()}


def surveys(saved: Iterable[Saved], figures: Catalogue) -> dict[str, Survey]:
    found = {}
    for each in saved:
        # It may carry equipment that only another server's figures list.
        with suppress(Refusal):
            found[each.design.name] = appraise(each.design, figures)
    return found


def classes(db: Db, guild: int | None, user: int, wanted: Iterable[str] = ()) -> dict[str, ShipClass]:
    """Returns the usable designs that break no rule, for a battle. One that is `wanted` and breaks any is refused."""
    saved, names = usable(db, guild, user), set(map(fold, wanted))
    found = surveys(saved.values(), catalogue(db, guild)) if saved else {}
    for name, each in found.items():
        if fold(name) in names:
            each.require_sound()
    return {name: each.ship for name, each in found.items() if not each.broken}


def listing(store: Store, asker: Asker) -> list[tuple[Saved, Survey | None]]:
    with store.read() as db:
        saved = _listed(db, asker.guild, asker.user)
        found = surveys(saved.values(), catalogue(db, asker.guild))
    return [(each, found.get(name)) for name, each in saved.items()]


def names(store: Store, asker: Asker, *, own: bool) -> list[str]:
    with store.read() as db:
        return [
            name for name, each in _listed(db, asker.guild, asker.user).items() if not own or each.user == asker.user
        ]


def find(db: Db, asker: Asker, name: str) -> Bench:
    saved = _listed(db, asker.guild, asker.user)
    if not saved:
        raise Refusal("There is no saved design yet. Make one with /shipyard design.")
    return _bench(db, asker, pick(name, saved, "design called"))


def look_up(store: Store, asker: Asker, name: str) -> Bench:
    with store.read() as db:
        return find(db, asker, name)


def design(store: Store, asker: Asker, name: str, like: str | None, change: DesignChange) -> Bench:
    """Changes the asker's design of that name, or starts one."""
    name = tidy_name(name, "design")
    with store.write() as db:
        figures, old = catalogue(db, asker.guild), _named(db, asker.user, name)
        if old and like:
            raise Refusal(f"You already have a design called {name}. Give the copy a new name.")
        start = old.design if old else _first_draft(db, asker, name, like, figures)
        return _save(db, asker, old, changed(start, change, figures))


def alter(store: Store, asker: Asker, number: int, change: DesignChange) -> Bench:
    with store.write() as db:
        old = _numbered(db, asker.user, number)
        return _save(db, asker, old, changed(old.design, change, catalogue(db, asker.guild)))


def on_bench(store: Store, asker: Asker, number: int) -> Bench:
    with store.read() as db:
        return _bench(db, asker, _numbered(db, asker.user, number))


def upload(store: Store, asker: Asker, raw: bytes) -> Bench:
    with store.read() as db:
        figures = catalogue(db, asker.guild)
    new = heavy(read_design, raw, figures)
    return _save_over(store, asker, new)


def paste(store: Store, asker: Asker, text: str, name: str | None) -> tuple[Bench, StatBlock]:
    """Saves a stat block as written. With no name, it takes the block's heading."""
    with store.read() as db:
        models = classes(db, asker.guild, asker.user)
    block = read_block(text, name or "", models)
    heading = re.sub(r"^\d+\. |\(.*", "", block.heading).strip()
    if not name and (
        not fold(heading) or len(heading) > LONGEST_NAME or fold(heading) in map(fold, standard_classes())
    ):
        raise Refusal("Give the class a name of its own, with the name option.")
    new = pasted(tidy_name(name or heading, "design"), block.ship)
    return _save_over(store, asker, new), block


def _save_over(store: Store, asker: Asker, new: Design) -> Bench:
    with store.write() as db:
        old = _named(db, asker.user, new.name)
        return replace(_save(db, asker, old, new), replaced=old.design if old and old.design != new else None)


def delete(store: Store, asker: Asker, name: str) -> Saved:
    with store.write() as db:
        saved = _own(db, asker.user, name)
        designs.remove(db, saved.id)
    return saved


def share(store: Store, asker: Asker, name: str, stop: bool) -> Bench:
    if asker.guild is None:
        raise Refusal("A design is shared with a server. Use this command in one.")
    with store.write() as db:
        saved = _own(db, asker.user, name)
        others = [each.design.name for each in designs.shared(db, asker.guild) if each.id != saved.id]
        if stop:
            designs.unshare(db, asker.guild, saved.id)
        elif fold(saved.design.name) in map(fold, others):
            raise Refusal(f"Someone has shared another {saved.design.name} here. Copy yours under a new name.")
        elif len(others) >= MOST_SHARED:
            raise Refusal(f"A server holds at most {MOST_SHARED} shared designs. Withdraw one first.")
        else:
            designs.share(db, asker.guild, saved.id)
        return _bench(db, asker, saved)


def read_figures(store: Store, asker: Asker) -> bytes:
    with store.read() as db:
        return figures_file(db, asker.guild)


def replace_figures(store: Store, asker: Asker, raw: bytes | None) -> None:
    """None brings back the standard figures."""
    if asker.guild is None or not asker.manager:
        raise Refusal(
            "Replacing a server's figures needs Manage Server. A GM can give a campaign its own with /campaign new."
        )
    if raw is not None:
        heavy(read_catalogue, raw)
    with store.write() as db:
        designs.put_figures(db, asker.guild, raw)


def _first_draft(db: Db, asker: Asker, name: str, like: str | None, figures: Catalogue) -> Design:
    if like is None:
        return Design(name=name, hull_size=FIRST_HULL)
    saved = {
        known: each.design.as_written or each.design for known, each in usable(db, asker.guild, asker.user).items()
    }
    models: dict[str, ShipClass | Design] = {**standard_classes(), **saved}
    model = pick(like, models, "class or design called")
    return replace(model, name=name) if isinstance(model, Design) else as_design(name, model, figures)


def _save(db: Db, asker: Asker, old: Saved | None, new: Design) -> Bench:
    if fold(new.name) in map(fold, standard_classes()):
        raise Refusal(f"{new.name} is the name of a stock class. Choose another.")
    if not old and len(designs.owned(db, asker.user)) >= MOST_DESIGNS:
        raise Refusal(f"You have {MOST_DESIGNS} designs, which is the limit. Make room with /shipyard delete.")
    return _bench(db, asker, designs.put(db, old.id if old else None, asker.user, new))


def _bench(db: Db, asker: Asker, saved: Saved) -> Bench:
    figures = catalogue(db, asker.guild)
    return Bench(saved.id, appraise(saved.design, figures), figures)


def _named(db: Db, user: int, name: str) -> Saved | None:
    return next((saved for saved in designs.owned(db, user) if fold(saved.name) == fold(name)), None)


def _own(db: Db, user: int, name: str) -> Saved:
    return pick(name, {saved.name: saved for saved in designs.owned(db, user)}, "design of yours called")


def _numbered(db: Db, user: int, number: int) -> Saved:
    for saved in designs.owned(db, user):
        if saved.id == number:
            return saved
    raise Refusal("That design has been deleted. Start another with /shipyard design.")
