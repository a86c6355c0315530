"""What a seed decides: who plays, and what is done to whom at which moment."""

import random
from dataclasses import dataclass, replace

STAGES = ("lobby", "dealing", "playing", "revealing", "over")
MOST_AT_ONCE = 3


@dataclass(frozen=True, order=True)
class Moment:
    """How far a table has come. `game` is 1 in the rematch, and `stage` counts in `STAGES`."""

    game: int = 0
    round: int = 0
    stage: int = 0
    cards: int = 0


@dataclass(frozen=True)
class Hit:
    person: int
    kill: bool
    """Killed and started again, or else stopped and continued."""
    seconds: float
    by_joining: bool
    """A guest comes back with `sixes join`, and not with `sixes resume`."""


@dataclass(frozen=True)
class Blow:
    moment: Moment
    delay: float
    hits: tuple[Hit, ...]


@dataclass(frozen=True)
class Plan:
    seed: int
    by_hand: tuple[bool, ...]
    """For each person: the script types for them in plain mode, or else they use `--json --auto`."""
    grace: int
    rounds: int
    pace: float
    rematch: bool
    impatient: bool
    """The host starts while people are still away from the lobby."""
    blows: tuple[Blow, ...]
    stay: bool = False
    """Those in plain mode have a terminal for input, and so stay for the evening, as people do."""


def plan_for(seed: int, grace: int | None = None) -> Plan:
    rng = random.Random(seed)
    people, usual_grace = rng.choice((2, 3, 3, 3, 4, 4, 5)), rng.choice((3, 4, 6))
    grace = grace or usual_grace
    stages = [STAGES[seed % len(STAGES)], *rng.sample(STAGES[1:], rng.choice((0, 0, 1, 1, 2)))]
    rematch = "over" in stages
    rounds = 1 if rematch else rng.choice((1, 2))

    def moment(stage: str) -> Moment:
        if stage == "lobby":
            return Moment()
        game = int(rematch and stage not in (stages[0], "over") and rng.random() < 0.5)
        cards = rng.randrange(25) if stage == "playing" else 0
        return Moment(game, rng.randint(1, rounds), STAGES.index(stage), cards)

    def hit(person: int) -> Hit:
        graces = rng.choice(((0.05, 0.4), (0.05, 0.4), (1.05, 1.5), (1.5, 3.5)))
        return Hit(person, rng.random() < 0.5, round(grace * rng.uniform(*graces), 2), rng.random() < 0.3)

    def blow(stage: str) -> Blow:
        victims = rng.sample(range(people), min(rng.choice((1, 1, 2, 2, MOST_AT_ONCE)), people))
        delay = rng.choice((0, rng.uniform(0, {"dealing": 0.4, "over": 1.0}.get(stage, 0))))
        return Blow(moment(stage), round(delay, 2), tuple(map(hit, victims)))

    plan = Plan(
        seed=seed,
        by_hand=tuple(rematch or rng.random() < 0.3 for _ in range(people)),
        grace=grace,
        rounds=rounds,
        pace=rng.choice((0.05, 0.15, 0.3)),
        rematch=rematch,
        impatient=rng.random() < 0.6,
        blows=tuple(sorted(map(blow, stages), key=lambda each: each.moment)),
    )
    # If the host went from the first lobby, one who stays would take it over, and we would lose track.
    host_goes = plan.blows[0].moment == Moment() and any(hit.person == 0 for hit in plan.blows[0].hits)
    return replace(plan, stay=rng.random() < 0.6 and not host_goes)
