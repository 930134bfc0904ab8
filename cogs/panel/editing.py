"""The sheet as text: edited in a form, or suggested by the admiral."""

from discord import ButtonStyle

from cogs.panel.desk import Desk, Go, Visit, screen, serve, show
from cogs.shared import Button, Form, Interaction, Message, block, bold, field, lines, run, small, update
from cogs.shared.text import FENCE, shorten
from cogs.sittings.asking import asker
from engine.advice.briefing import editable_sheet
from engine.advice.sheets import in_place_of_all
from engine.refusal import Refusal
from games.battles import advice, looking, orders
from games.battles.looking import Sight
from games.sittings.records import Asker, Stale
from games.store import Store

LONGEST_BOX = 4000
# A refused sheet is kept in the message that refuses it.
LONGEST_KEPT = 1200


class Edit(Button, tag="panel.edit", frozen=True):
    desk: Desk
    again: bool = False

    async def pressed(self, interaction: Interaction) -> None:
        desk = self.desk
        try:
            sight = await run(interaction, looking.look, asker(interaction, desk.game, desk.stop))
        except Stale:
            await show(interaction, desk)
            return
        text = editable_sheet(sight.view, desk.tags(sight))
        if self.again and interaction.message:
            text = interaction.message.content.split(FENCE)[1].strip()
        if len(text) > LONGEST_BOX:
            raise Refusal(f"A form holds {LONGEST_BOX:,} characters, and these orders are longer. Pick one ship first.")
        hint = f"{next(iter(desk.tags(sight)), 'all')}: {sight.view.rules.movement.example}"
        box = field("sheet", "This replaces what they have now", default=text, hint=hint, long=True, required=False)
        await Sheet(desk).show(interaction, f"Orders for {desk.who or 'all your ships'}", box)


class Sheet(Form, tag="panel.sheet", frozen=True):
    desk: Desk

    async def submitted(self, interaction: Interaction, values: dict[str, str]) -> None:
        who = asker(interaction, self.desk.game, self.desk.stop)
        await update(interaction, await run(interaction, self._save, who, values["sheet"]))

    def _save(self, store: Store, who: Asker, text: str) -> Message:
        try:
            tags = self.desk.tags(looking.look(store, who))
            # One ship's form needs no heading, even in a fleet.
            headed = f"{tags[0]}: {text}" if len(tags) == 1 and text.strip() and ":" not in text else text
            echo = orders.give(store, who, in_place_of_all(tags, headed)).echo
        except Refusal as refusal:
            again = [] if isinstance(refusal, Stale) or len(text) > LONGEST_KEPT else [Edit(self.desk, again=True)]
            controls = [*(each.button("Fix it", ButtonStyle.primary) for each in again), Go(self.desk).button("Back")]
            return Message(lines(bold("Not saved"), shorten(str(refusal), 300), block(text)), controls=controls)
        passed_over = [line for line in echo if line.startswith("Not all")]
        return serve(store, who, self.desk, note=" ".join(["Saved.", *passed_over]))


@screen("suggest")
def suggest(visit: Visit) -> Message:
    sheet = advice.suggestion(visit.sight, visit.tags)
    text = lines(
        bold("The admiral suggests"),
        block(shorten(sheet, 1600)) if sheet else "No orders: coast, and let the gunners choose.",
        small("It sees only what you see. Using this replaces these ships' orders; you can change them afterwards."),
    )
    return Message(
        text, controls=[Adopt(visit.desk).button("Use it", ButtonStyle.primary), Go(visit.desk).button("Back")]
    )


class Adopt(Button, tag="panel.adopt", frozen=True):
    desk: Desk

    async def pressed(self, interaction: Interaction) -> None:
        await show(interaction, self.desk, write=self._sheet)

    def _sheet(self, sight: Sight) -> str:
        tags = self.desk.tags(sight)
        return in_place_of_all(tags, advice.suggestion(sight, tags))
