"""Takes a sheet of fleet orders, such as `Strike: resupply, jump Zebulon; build frigate`."""

from collections.abc import Container
from copy import deepcopy
from typing import NamedTuple

from engine.campaign.fleets.forces import Designs, wants_orders
from engine.campaign.model.state import Campaign, CampaignView, FleetOrder
from engine.campaign.orders.entries import PHRASES, VERBS, Draft, Subject, TypedOrder, steps
from engine.campaign.orders.grammar import EXAMPLES, clauses, verb_and_details
from engine.common.refusal import Refusal, quote
from engine.common.user_input import pick
from engine.vessels.crews import Characters

LONGEST_SHEET = 4000
MOST_ORDERS = 100


class Receipt(NamedTuple):
    echo: list[str]
    next_subject: Subject | None


def give(
    campaign: Campaign, side: str, text: str, designs: Designs, characters: Characters, others: Container[str] = ()
) -> Receipt:
    """Carries a sheet into the side's record, whole or not at all. `others` are other captains' ships."""
    if campaign.world.chapters:
        raise Refusal("A series has no fleet orders. Say that you are ready, and its next battle opens.")
    if len(text) > LONGEST_SHEET:
        raise Refusal(f"A sheet holds at most {LONGEST_SHEET:,} characters. Send it in parts.")
    written = list(clauses(text, list(VERBS)))
    if not 0 < len(written) <= MOST_ORDERS:
        raise Refusal(f"A sheet holds 1 to {MOST_ORDERS} orders. {EXAMPLES}")
    draft = Draft(CampaignView(campaign.world, deepcopy(campaign.sides[side])), designs, others=others)
    for clause in written:
        try:
            verb, details = verb_and_details(clause.text, PHRASES)
            kind = pick(verb, VERBS, "order called")
            kind.give(draft, TypedOrder(kind, clause.heading, details))
        except Refusal as refusal:
            raise Refusal(f"{quote(clause.text)}: {refusal} Nothing on the sheet was saved.") from None
    campaign.sides[side] = draft.view.own
    for fleet in filter(draft.has_ordered, draft.view.own.fleets):
        # A hold is a round's wait, which means nothing unless an order follows or it is longer.
        while fleet.orders and fleet.orders[-1] == FleetOrder("hold"):
            fleet.orders.pop()
        draft.echo += [f"{fleet.name}: {step}" for step in steps(draft.view, fleet, characters) or ["hold"]]
    return Receipt(draft.echo, draft.next_subject or _next_idle(draft))


def _next_idle(draft: Draft) -> Subject | None:
    """Returns the first idle fleet after the one that was given orders, or else that one."""
    fleets = draft.view.own.fleets
    for place, fleet in enumerate(fleets):
        if draft.has_ordered(fleet):
            others = filter(draft.commands, fleets[place + 1 :] + fleets[:place])
            return Subject(next(filter(wants_orders, others), fleet).name)
    return None
