"""What a chord cannot be called, however well that would suit the bars, because of the chord after it.

`steps` has the semitones up from each token's root to the next.
"""

from collections.abc import Callable, Container, Sequence
from functools import lru_cache, partial
from typing import TypeAlias

from harmtrace.generic import Node, memoised
from harmtrace.model import Model
from harmtrace.music import Key
from harmtrace.music.kinds import MAJOR_TRIAD, SEVENTH, Kind

Bans: TypeAlias = dict[type[Node], set[int]]  # for a rule, the tokens on which it may not end

_TO_ITS_GOAL, _DOMINANT = 5, 7


def not_leading(model: Model, steps: Sequence[int]) -> Bans:
    """The last chord of a passage may lead anywhere."""
    banned = {
        allowed: {at for at, step in enumerate(steps) if step not in allowed}
        for allowed in set(model.leading.values())
    }
    return {rule: banned[allowed] for rule, allowed in model.leading.items()}


def not_astray(
    model: Model, steps: Sequence[int], kinds: Sequence[Kind], at_home: set[int], pinned: Container[int]
) -> Bans:
    """No chord at home and no dominant that resolves leads nowhere, and no key ends within a cadence."""
    resolving = {at for at, step in enumerate(steps) if step == _TO_ITS_GOAL}
    sevenths = {at for at in resolving if kinds[at] is SEVENTH}
    cadences = {at for at in sevenths if kinds[at + 1] is not SEVENTH and at not in pinned}
    triads = {at for at in resolving if kinds[at] is MAJOR_TRIAD and at + 1 in at_home}
    dead_ends: Bans = {
        rule: at_home | (resolving if rule.unresolved else sevenths | triads) for rule in model.dead_ends
    }
    return dict.fromkeys(model.modulations, cadences) | dead_ends


@lru_cache(maxsize=256)
def own_chords(key: Key) -> Callable[[int, Kind], bool]:
    return memoised(partial(_is_own, key))


def _is_own(key: Key, degree: int, kind: Kind) -> bool:
    """Of seventh chords only V7 is, as the others may be dominants of something else."""
    if degree == _DOMINANT and kind.family.can_lead:
        return True
    return kind is not SEVENTH and key.plain.holds(key.tonic.pc + degree, frozenset(kind.family.tones))
