"""The sheet as text: edited in a form, or suggested by the admiral."""

from discord import ButtonStyle

from cogs.panel.screens import Go, PanelState, ScreenContext, look_at, screen, serve, show
from cogs.sessions.asking import asker
from cogs.shared import Button, Form, Interaction, Message, Text, block, bold, field, lines, run, small, update
from cogs.shared.controls import fingerprint
from cogs.shared.report_format import items
from cogs.shared.text import FENCE, shorten
from engine.advice.briefing import editable_sheet
from engine.advice.sheets import in_place_of_all
from engine.common.refusal import Refusal
from engine.common.text import grouped, within
from engine.orders.merging import PassedOver
from games.battles import advice, orders
from games.battles.looking import Viewer
from games.records.sessions import Asker, Stale
from games.store import Store

LONGEST_BOX = 4000
# A refused sheet is kept in the message that refuses it.
LONGEST_KEPT = 1200
LONGEST_PLAN, LONGEST_SUGGESTED = 600, 1100
LONGEST_SHOWN = 500
CHANGED = "The orders changed after this form was opened. You wrote:"


class EditButton(Button, tag="panel.edit", frozen=True):
    state: PanelState
    again: bool = False
    basis: str = ""  # of the orders that the refused text was to replace

    async def pressed(self, interaction: Interaction) -> None:
        state = self.state
        try:
            viewer = await run(interaction, look_at, asker(interaction, state.game, state.stop), state)
        except Stale:
            await show(interaction, state)
            return
        text = editable_sheet(viewer.view, state.tags(viewer))
        basis = self.basis or fingerprint(text)
        if self.again and interaction.message:
            text = interaction.message.content.split(FENCE)[1].strip()
        if len(text) > LONGEST_BOX:
            raise Refusal(f"A form holds {LONGEST_BOX:,} characters, and these orders are longer. Pick one ship first.")
        hint = f"{next(iter(state.tags(viewer)), 'all')}: {viewer.view.rules.movement.example}"
        box = field("sheet", "This replaces what they have now", default=text, hint=hint, long=True, required=False)
        await SheetForm(state, basis).show(interaction, f"Orders for {state.who or 'all your ships'}", box)


class SheetForm(Form, tag="panel.sheet", frozen=True):
    state: PanelState
    basis: str = ""  # the fingerprint of the orders that it replaces

    async def submitted(self, interaction: Interaction, values: dict[str, str]) -> None:
        who = asker(interaction, self.state.game, self.state.stop)
        await update(interaction, await run(interaction, self._save, who, values["sheet"]))

    def _save(self, store: Store, who: Asker, text: str) -> Message:
        try:
            viewer = look_at(store, who, self.state)
            tags = self.state.tags(viewer)
            standing = editable_sheet(viewer.view, tags)
            if self.basis and self.basis != fingerprint(standing):
                now = lines("They are now:", block(shorten(standing, LONGEST_SHOWN) or "none"))
                return self._not_saved(CHANGED, text, fingerprint(standing), now)
            # One ship's form needs no heading, even in a fleet.
            headed = f"{tags[0]}: {text}" if len(tags) == 1 and text.strip() and ":" not in text else text
            echo = orders.give(store, who, in_place_of_all(tags, headed)).echo
        except Refusal as refusal:
            return self._not_saved(str(refusal), text, None if isinstance(refusal, Stale) else self.basis)
        passed_over = [line for line in echo if isinstance(line, PassedOver)]
        return serve(store, who, self.state, note=" ".join(["Saved.", *passed_over]))

    def _not_saved(self, why: str, text: str, basis: str | None, more: Text | None = None) -> Message:
        """With a basis, the text can be opened again."""
        controls = [Go(self.state).button("Back")]
        if basis is not None and len(text) <= LONGEST_KEPT:
            controls.insert(0, EditButton(self.state, True, basis).button("Fix it", ButtonStyle.primary))
        return Message(lines(bold("Not saved"), shorten(why, 300), block(text), more), controls=controls)


@screen("suggest")
def suggest(context: ScreenContext) -> Message:
    sheet, reasons = advice.suggestion(context.viewer, context.tags)
    plan = grouped({tag: f"{reason[0].upper()}{reason[1:]}." for tag, reason in reasons.items()})
    text = lines(
        bold("The admiral suggests"),
        items(within(plan, LONGEST_PLAN, "… and {} more. Pick a ship to see its part.")) if plan else None,
        block(shorten(sheet, LONGEST_SUGGESTED)) if sheet else "No orders: coast, and let the gunners choose.",
        small("It sees only what you see. Using this replaces these ships' orders; you can change them afterwards."),
    )
    return Message(
        text, controls=[Adopt(context.state).button("Use it", ButtonStyle.primary), Go(context.state).button("Back")]
    )


class Adopt(Button, tag="panel.adopt", frozen=True):
    state: PanelState

    async def pressed(self, interaction: Interaction) -> None:
        await show(interaction, self.state, write=self._sheet)

    def _sheet(self, viewer: Viewer) -> str:
        tags = self.state.tags(viewer)
        return in_place_of_all(tags, advice.suggestion(viewer, tags).sheet)
