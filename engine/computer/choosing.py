"""How a fleet's plan is chosen: a best reply where sides alternate, and a mixture where they move at once."""

from collections.abc import Callable

import numpy as np

from engine.common.dice import LOTS
from engine.computer.courses import Indexes
from engine.computer.exchanges import AtOnce, InTurn, Outcome
from engine.computer.firepower import Numbers
from engine.computer.fleets import Fleet

SWEEPS = 2
RIVALS = 4  # rounds in which each side finds a new plan against the other's so far
REGRET_ROUNDS = 40
NAIVE = 0.65  # the chance that the enemy just comes on, or coasts
NEGLIGIBLE = 0.1  # a plan with less of the mixture than this is only the method's noise


def improved(fleet: Fleet, plan: Indexes, scores: Callable[[Indexes], Numbers]) -> Indexes:
    """Each ship in turn takes its best course, given those of the others."""
    for ship, rows in enumerate(fleet.rows):
        if len(rows) > 1:
            plans = np.repeat(plan[None, :], len(rows), axis=0)
            plans[:, ship] = rows
            plan = plans[scores(plans).argmax()]
    return plan


def best_reply(exchange: InTurn) -> tuple[Indexes, Outcome]:
    plan = exchange.own.cheapest()
    for _ in range(min(SWEEPS, len(plan))):
        plan = improved(exchange.own, plan, exchange.scores)
    return plan, exchange.outcome(plan)


def mixed(exchange: AtOnce, lot: int) -> tuple[Indexes, Outcome]:
    """A lot from 1 to `LOTS` draws from the mixture. With 0, its likeliest plan is taken."""
    own, foe = exchange.own, exchange.foe
    naive = foe.plain_plans()
    plans, replies = own.cheapest()[None, :], naive

    def against_replies(tried: Indexes) -> Numbers:
        scores: Numbers = exchange.scores(tried, replies).mean(axis=1)
        return scores

    def against_plans(tried: Indexes) -> Numbers:
        scores: Numbers = -exchange.scores(plans[1:], tried).mean(axis=0)
        return scores

    for _ in range(RIVALS):
        plans = np.vstack([plans, improved(own, plans[-1], against_replies)])
        replies = np.vstack([replies, improved(foe, replies[-1], against_plans)])
    scores = exchange.scores(plans, replies)
    mine = regret_matching((1 - NAIVE) * scores + NAIVE * scores[:, : len(naive)].mean(axis=1, keepdims=True))
    mine[mine < min(NEGLIGIBLE, mine.max())] = 0
    plan = plans[np.searchsorted(mine.cumsum(), (lot - 0.5) / LOTS * mine.sum()) if lot else mine.argmax()]
    return plan, exchange.outcome(plan, replies[0])


def regret_matching(scores: Numbers) -> Numbers:
    """The mixture of rows that comes near to solving a zero-sum game."""
    regrets, its_regrets = (np.full(size, 1e-9, np.float32) for size in scores.shape)
    mine, reply = np.zeros_like(regrets), its_regrets / its_regrets.sum()
    for weight in range(1, REGRET_ROUNDS + 1):
        gains = scores @ reply
        regrets = np.maximum(1e-9, regrets + gains - gains @ regrets / regrets.sum())
        play = regrets / regrets.sum()
        losses = play @ scores
        its_regrets = np.maximum(1e-9, its_regrets + losses @ reply - losses)
        reply = its_regrets / its_regrets.sum()
        mine += weight * play
    mine /= mine.sum()
    return mine
