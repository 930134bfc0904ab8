"""A campaign in plain words, from one side's view."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.campaign.battles.series import title_of
from engine.campaign.fleets import boxes, reserves
from engine.campaign.fleets.forces import points
from engine.campaign.fleets.sight import enemies_known
from engine.campaign.fleets.stances import particulars, stance_words
from engine.campaign.model.state import CampaignView, Fleet, FleetSighting, News, World
from engine.campaign.orders.echoes import build_line
from engine.campaign.orders.entries import steps
from engine.campaign.reports import summary
from engine.common.text import Labelled, Moment, Section, count, listing
from engine.model.condition import ShipCondition
from engine.reports.campaign_notes import aim_words, class_counts
from engine.reports.design_sheet import rating
from engine.reports.notes import words_of
from engine.reports.status import side_label
from engine.vessels.crews import Characters, crew_level, officers
from engine.vessels.vessel import Vessel

MOST_LISTED = 40  # ships that a side can have had, and still see each on a line of its own


def moment(world: World) -> str:
    return moment_words(world).title


def moment_words(world: World, in_battles: bool = False) -> Moment:
    if world.chapters:
        words = f"chapter {world.round} of {len(world.chapters)}"
    elif world.round:
        words = f"{world.round_word} {world.round} of {world.settings.rounds}"
    else:
        words = "deployment"
    return Moment.of(f"{words}, battles" if in_battles else words)


def date(world: World) -> str:
    years, day = divmod(world.day, world.catalogue.travel.year_days)
    return f"FY {world.settings.year + years}, day {day + 1}"


def aims(world: World) -> list[str]:
    if world.chapters:
        return ["Each battle scores 1 for a marginal victory, 2 for a tactical and 3 for a decisive. Most points wins."]
    goals = [
        f"{goal.side or 'Any side'} wins by {aim_words(**goal.demands)}"
        + (f", from round {goal.from_round}." if goal.from_round > 1 else ".")
        for goal in world.victory
    ]
    ending = "the greater income wins" if world.settings.money else "it is a draw"
    return [
        *goals,
        *(list(summary.retreat_terms(world)) or [f"After {world.round_word} {world.settings.rounds}, {ending}."]),
    ]


def standings(world: World) -> list[str]:
    if world.chapters:
        chapter = title_of(world.chapters[world.round - 1])
        score = ", ".join(f"{side} {points}" for side, points in world.points.items())
        if world.outcome:
            return [f"Points: {score}."]
        return [f"Points: {score}.", f"{'Now' if world.fronts else 'Next'}: {chapter}."]
    return [f"{side_label(world.relations, side)}: {_standing(world, side)}" for side in world.on_the_map]


def _standing(world: World, side: str) -> str:
    systems = count(len(world.held(side)), "system")
    if world.settings.money:
        return systems + (f", {world.income(side):,} Cr a round" if side in world.playing else "")
    return systems if world.settings.fog else summary.forces_line(world, side)


def verdict(world: World) -> str:
    outcome = world.outcome
    if not outcome:
        return ""
    winners = listing([outcome.winner or "Nobody", *outcome.allies])
    return f"{winners} {'win' if outcome.allies else 'wins'}: {words_of(outcome.why)}."


def news(view: CampaignView) -> list[str]:
    """Returns the side's own news since it last gave orders."""
    since = view.world.news_since(view.own.name)
    return dated(view.world, [item for item in view.own.news if item.round >= since])


def dated(world: World, news: list[News]) -> list[str]:
    """Returns the items in words. If they span several rounds, each round's first item names it."""
    firsts = {item.round: place for place, item in reversed(list(enumerate(news)))}
    starts = set(firsts.values()) if len(firsts) > 1 else set()
    word = world.round_word.title()
    return [f"{word} {item.round}: {item.text}" if place in starts else item.text for place, item in enumerate(news)]


def status(view: CampaignView, characters: Characters) -> list[Section]:
    """Returns what only this side knows, but for its news."""
    world, own = view.world, view.own
    large = is_large(view)
    guards = [fleet for fleet in own.fleets if large and summary.is_on_guard(fleet)]
    found = [
        *_outlook(view),
        *(fleet_section(view, fleet, characters, large) for fleet in own.fleets if fleet not in guards),
        Section("On guard", list(_guard_lines(guards, characters))),
        Section("In the yards", [build_line(build) for build in own.builds]),
        Section("Enemies last seen", [sighting_line(seen) for seen in reversed(own.sightings) if world.settings.fog]),
        Section("The enemy", [] if world.settings.fog else list(_enemy_lines(view))),
        Section("Exploration", list(_exploration(view))),
    ]
    if world.settings.money and not world.chapters:
        found.insert(0, Section(f"{own.name}: {own.credits:,} Cr", [_yards(view)]))
    elif world.chapters and own.fleets and not (world.fronts or world.outcome):
        found.append(Section("The next battle", [_carry_over(view)]))
    return [section for section in found if section.lines]


def is_large(view: CampaignView) -> bool:
    return sum(1 for _ in view.own.vessels()) + len(view.own.losses) > MOST_LISTED


def _outlook(view: CampaignView) -> list[Section]:
    threats = [] if view.world.settings.fog or view.world.outcome else [summary.threat_section(view)]
    return [*threats, Section("The war", list(summary.aim_lines(view)))]


def _is_notable(vessel: Vessel) -> bool:
    return vessel.condition != ShipCondition() or bool(vessel.officers or vessel.xp)


def _guard_lines(guards: list[Fleet], characters: Characters) -> Iterator[str]:
    """Yields a line for each system, and one for each of its ships that has something to report."""
    for system in dict.fromkeys(fleet.at for fleet in guards):
        ships = [vessel for fleet in guards if fleet.at == system for vessel in fleet.ships]
        yield Labelled(system, class_counts([vessel.model.name for vessel in ships]))
        yield from (vessel_line(vessel, characters) for vessel in ships if _is_notable(vessel))


def _enemy_lines(view: CampaignView) -> Iterator[str]:
    for seen in enemies_known(view):
        if not seen.garrison:
            place = (
                f"bound for {seen.voyage.to}" if seen.voyage else "off the map" if seen.reserve else f"at {seen.system}"
            )
            yield Labelled(f"{seen.fleet}, {place}", class_counts(seen.classes))


def briefing(view: CampaignView, fleets: list[Fleet], characters: Characters) -> list[Section]:
    """Returns what a captain needs in order to give orders to these fleets, the most pressing first."""
    guards = [fleet for fleet in fleets if is_large(view) and summary.is_on_guard(fleet)]
    plans = [plan_line(view, fleet, characters) for fleet in fleets if fleet not in guards]
    plans += [summary.guard_line(guards)] if guards else []
    plans += map(build_line, view.own.builds)
    *threats, war = _outlook(view)
    return [section for section in (*threats, Section("Your fleets", plans), war) if section.lines]


def _carry_over(view: CampaignView) -> str:
    world = view.world
    if view.own.name not in world.chapters[world.round - 1].carry:
        return "It is fought with fresh ships."
    state = "neither repaired nor" if world.settings.keep_damage else "repaired but not"
    return f"These ships fight it, {state} rearmed."


def fleet_section(view: CampaignView, fleet: Fleet, characters: Characters, in_brief: bool = False) -> Section:
    ships = [vessel_line(vessel, characters) for vessel in fleet.ships if not in_brief or _is_notable(vessel)]
    if in_brief:
        classes = class_counts([vessel.model.name for vessel in fleet.ships])
        ships.insert(0, Labelled(f"{points(view.world, fleet.ships):,} points", classes))
    if view.world.chapters:
        return Section(fleet.name, ships)
    return Section(
        f"{fleet.name}, {whereabouts(view.world, fleet)}",
        [
            *ships,
            Labelled("Stance", stance_words(fleet)),
            *(Labelled("Orders", step) for step in steps(view, fleet, characters)),
        ],
    )


def whereabouts(world: World, fleet: Fleet) -> str:
    if fleet.reserve:
        back = reserves.refit_due(fleet)
        return f"refitting until {world.round_word} {back}" if back > world.round else "in reserve"
    if fleet.voyage and fleet.voyage.coasting:
        days = boxes.days_left(fleet.voyage.jump.light_years, fleet.voyage.box, fleet.voyage.rate)
        return f"coasting, {count(days, 'day')} from {fleet.voyage.to}"
    if fleet.lost:
        return "lost in deep space"
    if fleet.voyage:
        return f"due at {fleet.voyage.to} {world.when(fleet.voyage.due)}"
    return f"in deep space at {fleet.deep[0]:g},{fleet.deep[1]:g}" if fleet.deep else f"at {fleet.at}"


def vessel_line(vessel: Vessel, characters: Characters) -> str:
    condition, design = vessel.condition, vessel.model.design
    notes = [f"hull {condition.hull or design.hull}/{design.hull}"]
    notes += [
        f"{name} {rating(left)}" for name, left in (("ADF", condition.adf), ("MR", condition.mr)) if left is not None
    ]
    if condition.out:
        notes.append(f"{listing(condition.out, 20)} out")
    notes += [f"{left} {code} left" for code, left in condition.rounds.items()]
    if vessel.xp:
        notes.append(f"crew level {crew_level(vessel)} ({vessel.xp} XP)" if crew_level(vessel) else f"{vessel.xp} XP")
    notes += [f"{station} {character.name}" for station, character in officers(vessel, characters).items()]
    return Labelled(vessel.name_and_class, ", ".join(notes))


def sighting_line(seen: FleetSighting) -> str:
    return Labelled(f"{seen.side} at {seen.system}, round {seen.round}", class_counts(seen.classes))


def plan_line(view: CampaignView, fleet: Fleet, characters: Characters) -> str:
    plan = steps(view, fleet, characters)
    if not (plan or fleet.voyage or fleet.reserve):
        plan = ["holds"]
    # In a large war every task force may have the order to fight, which is not worth a line each.
    brief = replace(fleet, fights_all=False) if is_large(view) else fleet
    if fleet.stance != "attack" or particulars(brief):
        plan.append(stance_words(brief))
    size = count(len(fleet.ships), "ship")
    if not view.world.settings.fog:
        size += f", {points(view.world, fleet.ships):,} points"
    return Labelled(fleet.name, "; ".join([f"{size}, {whereabouts(view.world, fleet)}", *plan]))


def _yards(view: CampaignView) -> str:
    systems = view.world.stars.systems
    yards = [f"{name} (class {systems[name].yard})" for name in view.world.yards(view.own.name)]
    return f"Its yards are at {listing(yards, 20)}." if yards else "It has no yard."


def _exploration(view: CampaignView) -> Iterator[str]:
    for probe in view.own.probes:
        answer = "has answered" if probe.due < view.world.round else f"answers in round {probe.due}"
        yield f"The probe from {probe.origin} to {probe.to} {answer}."
    for origin, ends in view.own.routes.items():
        yield from (f"You have charted {origin} to {to}, {length} ly." for to, length in ends.items())


def history(view: CampaignView, rounds: int) -> list[Section]:
    by_round: dict[int, list[str]] = {}
    for item in sorted([*view.own.news, *view.world.news], key=lambda item: item.round):
        if item.round >= view.world.round - rounds:
            by_round.setdefault(item.round, []).append(item.text)
    return [Section(f"{view.world.round_word.title()} {number}", texts) for number, texts in by_round.items()]


def ledger(view: CampaignView, rounds: int) -> list[Section]:
    """Returns the latest rounds, oldest first, from the balance brought forward to today's."""
    entries, since = view.own.ledger, view.world.round - rounds
    by_round: dict[int, list[str]] = {}
    for entry in entries:
        if entry.round >= since:
            by_round.setdefault(entry.round, []).append(f"{entry.credits:+,} Cr: {words_of(entry.note)}")
    earlier = view.own.credits - sum(entry.credits for entry in entries if entry.round >= since)
    brought_forward = [Section(f"Brought forward: {earlier:,} Cr", [])] if earlier else []
    return [
        *brought_forward,
        *(Section(f"Round {number}" if number else "At the start", rows) for number, rows in by_round.items()),
        Section(f"Balance: {view.own.credits:,} Cr", []),
    ]
