"""The sheet as text: edited in a form, or suggested by the admiral."""

from discord import ButtonStyle

from cogs.panel.desk import Desk, Go, Visit, screen, serve, show
from cogs.sessions.asking import asker
from cogs.shared import Button, Form, Interaction, Message, Text, block, bold, field, lines, run, small, update
from cogs.shared.controls import fingerprint
from cogs.shared.text import FENCE, shorten
from engine.advice.briefing import editable_sheet
from engine.advice.sheets import in_place_of_all
from engine.common.refusal import Refusal
from engine.orders.merging import PassedOver
from games.battles import advice, looking, orders
from games.battles.looking import Sight
from games.sessions.records import Asker, Stale
from games.store import Store

LONGEST_BOX = 4000
# A refused sheet is kept in the message that refuses it.
LONGEST_KEPT = 1200
LONGEST_SHOWN = 500
CHANGED = "The orders changed after this form was opened. You wrote:"


class EditButton(Button, tag="panel.edit", frozen=True):
    desk: Desk
    again: bool = False
    basis: str = ""  # of the orders that the refused text was to replace

    async def pressed(self, interaction: Interaction) -> None:
        desk = self.desk
        try:
            sight = await run(interaction, looking.look, asker(interaction, desk.game, desk.stop))
        except Stale:
            await show(interaction, desk)
            return
        text = editable_sheet(sight.view, desk.tags(sight))
        basis = self.basis or fingerprint(text)
        if self.again and interaction.message:
            text = interaction.message.content.split(FENCE)[1].strip()
        if len(text) > LONGEST_BOX:
            raise Refusal(f"A form holds {LONGEST_BOX:,} characters, and these orders are longer. Pick one ship first.")
        hint = f"{next(iter(desk.tags(sight)), 'all')}: {sight.view.rules.movement.example}"
        box = field("sheet", "This replaces what they have now", default=text, hint=hint, long=True, required=False)
        await SheetForm(desk, basis).show(interaction, f"Orders for {desk.who or 'all your ships'}", box)


class SheetForm(Form, tag="panel.sheet", frozen=True):
    desk: Desk
    basis: str = ""  # the fingerprint of the orders that it replaces

    async def submitted(self, interaction: Interaction, values: dict[str, str]) -> None:
        who = asker(interaction, self.desk.game, self.desk.stop)
        await update(interaction, await run(interaction, self._save, who, values["sheet"]))

    def _save(self, store: Store, who: Asker, text: str) -> Message:
        try:
            sight = looking.look(store, who)
            tags = self.desk.tags(sight)
            standing = editable_sheet(sight.view, tags)
            if self.basis and self.basis != fingerprint(standing):
                now = lines("They are now:", block(shorten(standing, LONGEST_SHOWN) or "none"))
                return self._not_saved(CHANGED, text, fingerprint(standing), now)
            # One ship's form needs no heading, even in a fleet.
            headed = f"{tags[0]}: {text}" if len(tags) == 1 and text.strip() and ":" not in text else text
            echo = orders.give(store, who, in_place_of_all(tags, headed)).echo
        except Refusal as refusal:
            return self._not_saved(str(refusal), text, None if isinstance(refusal, Stale) else self.basis)
        passed_over = [line for line in echo if isinstance(line, PassedOver)]
        return serve(store, who, self.desk, note=" ".join(["Saved.", *passed_over]))

    def _not_saved(self, why: str, text: str, basis: str | None, more: Text | None = None) -> Message:
        """With a basis, the text can be opened again."""
        controls = [Go(self.desk).button("Back")]
        if basis is not None and len(text) <= LONGEST_KEPT:
            controls.insert(0, EditButton(self.desk, True, basis).button("Fix it", ButtonStyle.primary))
        return Message(lines(bold("Not saved"), shorten(why, 300), block(text), more), controls=controls)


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
