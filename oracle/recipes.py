"""A recipe says which program to write. Any recipe gives a valid one, so it shrinks freely."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import NamedTuple

MOST_PICKS, LARGEST_PICK, DEEPEST = 12, 255, 2


class Statement(NamedTuple):
    kind: str
    # They settle its choices in turn. 0 is the plainest, and stands for those that are missing.
    picks: tuple[int, ...] = ()
    blocks: tuple["Recipe", ...] = ()


Recipe = tuple[Statement, ...]


class Odds(NamedTuple):
    weight: float
    blocks: int


def random_recipe(chance: Random, kinds: Mapping[str, Odds], length: int, depth: int = 0) -> Recipe:
    allowed = [name for name, odds in kinds.items() if depth < DEEPEST or not odds.blocks]
    chosen = chance.choices(allowed, [kinds[name].weight for name in allowed], k=length)
    return tuple(
        Statement(
            name,
            tuple(chance.randbytes(MOST_PICKS)),
            tuple(
                random_recipe(chance, kinds, chance.randint(0, 3 - depth), depth + 1)
                for _ in range(kinds[name].blocks)
            ),
        )
        for name in chosen
    )


def shorter(recipe: Recipe) -> Iterator[Recipe]:
    """Yield recipes with fewer statements."""
    for index, statement in enumerate(recipe):
        before, after = recipe[:index], recipe[index + 1 :]
        yield from (before, after, (statement,), before + after) if before or after else [()]
        for number, block in enumerate(statement.blocks):
            yield before + block + after
            for smaller in shorter(block):
                blocks = (*statement.blocks[:number], smaller, *statement.blocks[number + 1 :])
                yield (*before, statement._replace(blocks=blocks), *after)


def plainer(recipe: Recipe) -> Iterator[Recipe]:
    """Yield recipes with plainer choices."""
    for index, statement in enumerate(recipe):
        picks, changed = statement.picks, []
        for at in (at for at, pick in enumerate(picks) if pick):
            changed += [
                picks[:at],
                *((*picks[:at], n, *picks[at + 1 :]) for n in range(min(3, picks[at]))),
            ]
        variants = [statement._replace(picks=each) for each in changed]
        for number, block in enumerate(statement.blocks):
            others = statement.blocks[:number], statement.blocks[number + 1 :]
            variants += (
                statement._replace(blocks=(*others[0], b, *others[1])) for b in plainer(block)
            )
        yield from ((*recipe[:index], variant, *recipe[index + 1 :]) for variant in variants)
