"""A call for a check: one message in which a whole party's rolls gather."""

from dataclasses import replace

import discord

from cogs.shared import Button, Interaction, Markup, Message, bold, join, lines, mention, reply, run, small, update
from games.checks import calls
from games.checks.calls import Standing
from games.records.sessions import Asker
from games.store.check_calls import CheckRequest, CheckResult


class AnswerCall(Button, tag="check.answer", frozen=True):
    call: int

    async def pressed(self, interaction: Interaction) -> None:
        await update(
            interaction, _call(self.call, await run(interaction, calls.answer, interaction.user.id, self.call))
        )


class AnswerForTheRest(Button, tag="check.rest", frozen=True):
    call: int

    async def pressed(self, interaction: Interaction) -> None:
        standing = await run(interaction, calls.answer_for_the_rest, interaction.user.id, self.call)
        await update(interaction, _call(self.call, standing))


async def ask_party(interaction: Interaction, who: Asker, request: CheckRequest, private: bool) -> None:
    if private:
        standing = await run(interaction, calls.roll_in_secret, who, request)
        await reply(interaction, lines("In secret: " + _what(standing), *map(_answer, standing.results)))
    else:
        standing = await run(interaction, calls.ask, who, interaction.id, request)
        await reply(interaction, replace(_call(interaction.id, standing), ping=standing.awaited), private=False)


def _call(number: int, standing: Standing) -> Message:
    is_open = standing.call.party is None
    heading = mention(standing.call.user) + f" asks {'everyone' if is_open else 'the party'} to roll " + _what(standing)
    waiting = "Waiting for " + join(", ", map(mention, standing.awaited)) if standing.awaited else None
    controls = [AnswerCall(number).button("Roll", discord.ButtonStyle.primary)] if is_open or waiting else []
    if waiting:
        controls.append(AnswerForTheRest(number).button("Roll for the rest"))
    return Message(lines(heading, *map(_answer, standing.results), waiting), controls=controls)


def _what(standing: Standing) -> Markup:
    request = standing.call.request
    difficulty = f"difficulty {request.difficulty}" if request.difficulty else ""
    modifier = f"{request.modifier:+}" if request.modifier else ""
    details = ", ".join(filter(None, (request.situation, difficulty, modifier)))
    return bold(standing.name) + (f" ({details})" if details else "")


def _answer(checked: CheckResult) -> Markup:
    return lines(bold(f"{checked.who}: {checked.result}"), small(checked.rolled or checked.working))
