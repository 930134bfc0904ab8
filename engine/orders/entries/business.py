"""The ship's other business: fighters, repairs, stress, initiative, sensors, and clearing orders."""

from collections.abc import Hashable, Iterable

from engine.common.refusal import Refusal
from engine.model.orders import (
    Clear,
    Initiative,
    LaunchFighters,
    Reactor,
    Repair,
    Search,
    Shatter,
    Stress,
    Surrender,
    Window,
)
from engine.model.ships import Craft, Ship
from engine.model.view import View
from engine.orders.entries import checks
from engine.orders.entries.base import Choice, Entry, reads
from engine.rules.combat.repair import jobs
from engine.rules.standing_orders import orders_of

MOST_REPAIRS = 6  # in the menu
Job = tuple[str, int | None]


class LaunchFightersEntry(Entry[LaunchFighters]):
    record = LaunchFighters
    spellings = {"fighters": ("fighter",)}
    phrase = "launch fighters"
    menu = (Choice("doctrine", "Launch fighters", "launch fighters", "Give them a manoeuvre too", 10),)

    @reads('"launch" "fighters"')
    def read(self, view: View) -> LaunchFighters:
        return LaunchFighters()

    def why_ship_cannot(self, view: View, ship: Ship, order: LaunchFighters) -> str | None:
        for other in view.ships.values():
            if other.docked_at == ship.tag and other.design.kind == "fighter" and other.present_or_due:
                return None
        return f"{ship.tag} has no fighters aboard"


class RepairEntry(Entry[Repair]):
    record = Repair
    usage = {"repair": "repair fire 40, drive 30"}
    takes_whole_turn = True
    cleared_by = "repairs"
    single = True
    ends_line = True

    @reads('"repair" job+')
    def read(self, view: View, *wanted: Job) -> Repair:
        return Repair(checks.listed(wanted))

    @reads('SYSTEM [NUMBER "%"?]', part="job")
    def job(self, view: View, system: str, points: float | None) -> Job:
        return system, None if points is None else checks.whole(points, 1, 100)

    def echo(self, view: View, order: Repair) -> str:
        name = view.tables.name
        return "repair " + ", ".join(f"{name(job)} at {points}%" if points else name(job) for job, points in order.jobs)

    def choices(self, view: View, crafts: Iterable[Craft]) -> Iterable[Choice]:
        """The menu lists what is broken now, the worst first."""
        broken = {craft.tag: jobs(craft) for craft in crafts if isinstance(craft, Ship)}
        for job in list(dict.fromkeys(job for waiting in broken.values() for job in waiting))[:MOST_REPAIRS]:
            label, hint = f"Repair first: {view.tables.name(job)}", "Ahead of all else, until you change it"
            takers = {tag for tag, waiting in broken.items() if job in waiting}
            yield Choice("doctrine", label, f"repair {job}", hint, 1, takers=takers)
        if any(orders_of(view, craft, Repair) for craft in crafts):
            yield Choice("doctrine", "Repair the worst first", "clear repairs", "Leave it to the crew", 1)

    def why_ship_cannot(self, view: View, ship: Ship, order: Repair) -> str | None:
        if why := checks.why_not_fitted(view, ship, *(job for job, _ in order.jobs)):
            return why
        total = sum(points or 0 for _, points in order.jobs)
        return f"{ship.tag} has a DCR of {ship.dcr}, and those repairs come to {total}" if total > ship.dcr else None


class StressEntry(Entry[Stress]):
    record = Stress
    phrase = "let a goal risk at most {0.limit}% break-up a turn"
    single = True

    @reads('"stress" [SIGN] NUMBER "%"?')
    def read(self, view: View, sign: str | None, number: float) -> Stress:
        if sign in (">", ">="):
            raise Refusal("stress is an upper limit, as in stress <= 10")
        limit = checks.whole(number, 0, 100)
        return Stress(max(0, limit - 1) if sign == "<" else limit)


class InitiativeEntry(Entry[Initiative]):
    record = Initiative
    spellings = {"first": ("move first", "go first"), "last": ("move last", "go last")}
    single = True
    for_side = True

    @reads('"first"')
    def first(self, view: View) -> Initiative:
        return Initiative(first=True)

    @reads('"last"')
    def last(self, view: View) -> Initiative:
        return Initiative(first=False)

    def echo(self, view: View, order: Initiative) -> str:
        return f"move {'first' if order.first else 'last'} on winning the initiative"

    def choices(self, view: View, crafts: Iterable[Craft]) -> Iterable[Choice]:
        for section in ("doctrine", "initiative"):
            yield Choice(section, "Move first", "first", "When you win the initiative")
            yield Choice(section, "Move last", "last", "When you win the initiative, see the enemy's move first")

    def why_not_allowed(self, view: View, order: Initiative) -> str | None:
        return None if view.rules.takes(Initiative) else "these rules have no initiative"


class SearchEntry(Entry[Search]):
    record = Search
    phrase = "search by eye each turn"
    menu = (Choice("doctrine", "Search by eye", "search", "Look for hidden ships each turn"),)
    takes_whole_turn = True

    @reads('"search"')
    def read(self, view: View) -> Search:
        return Search()

    def why_not_allowed(self, view: View, order: Search) -> str | None:
        return None if view.rules.takes(Search) else "it needs the sensors option"


def _on_and_off(switch: str, hint: str) -> tuple[Choice, ...]:
    return tuple(Choice("doctrine", f"Turn the {switch} {state}", f"{switch} {state}", hint) for state in ("on", "off"))


class WindowEntry(Entry[Window]):
    record = Window
    menu = _on_and_off("window", "A radar window hides an ion ship")
    lasts = True
    single = True

    @reads('"window" switch')
    def read(self, view: View, on: bool) -> Window:
        return Window(on)

    def echo(self, view: View, order: Window) -> str:
        return "radar window on" if order.on else "radar window off"

    def why_not_allowed(self, view: View, order: Window) -> str | None:
        return None if view.rules.takes(Window) else "it needs the sensors option"

    def why_ship_cannot(self, view: View, ship: Ship, order: Window) -> str | None:
        return None if ship.design.drive == "ion" else f"{ship.tag} has no ion drive to raise a radar window"


class ReactorEntry(Entry[Reactor]):
    record = Reactor
    menu = _on_and_off("reactor", "A running reactor can be seen")
    lasts = True
    single = True

    @reads('"reactor" switch')
    def read(self, view: View, on: bool) -> Reactor:
        return Reactor(on)

    def echo(self, view: View, order: Reactor) -> str:
        return "reactor on" if order.on else "reactor off"

    def why_not_allowed(self, view: View, order: Reactor) -> str | None:
        return None if view.rules.takes(Reactor) else "it needs the sensors or ion-power option"


class SurrenderEntry(Entry[Surrender]):
    record = Surrender
    spellings = {"surrender": ("strike colours", "strike colors")}
    usage = {"surrender": "surrender, or if hull < 25% then surrender"}
    phrase = "surrender (it then counts as lost)"
    for_flight = False

    @reads('"surrender"')
    def read(self, view: View) -> Surrender:
        return Surrender()


class ShatterEntry(Entry[Shatter]):
    record = Shatter
    spellings = {"shatter": ("explode",)}
    usage = {"shatter": "intercept S1 at 0; shatter"}
    phrase = "explode once it ends a move among more enemies than friends"
    menu = (Choice("attack", "Shatter", "shatter; intercept {} at 0", "Fly onto the target and explode"),)

    @reads('"shatter"')
    def read(self, view: View) -> Shatter:
        return Shatter()

    def why_ship_cannot(self, view: View, ship: Ship, order: Shatter) -> str | None:
        return None if ship.design.shatter else "it is not a shatter drone"


class ClearEntry(Entry[Clear]):
    """The merge carries it out, by each entry's `cleared_by`."""

    record = Clear
    spellings = {"clear": ("clear all", "clear orders")}
    usage = {"clear cancel": "clear, or clear plot, goal, fire, defence, repairs or triggers"}
    menu = (Choice("doctrine", "Clear all orders", "clear", "Back to coasting and firing at will", 100),)
    can_wait = False

    @reads('"clear" [KIND]')
    def read(self, view: View, what: str | None) -> Clear:
        return Clear(what)

    def echo(self, view: View, order: Clear) -> str:
        if order.what in (None, "fire", "defence"):
            return f"clear {order.what or 'all'} orders"
        return f"clear the {order.what}"

    def slot(self, order: Clear) -> Hashable:
        return order.what
