"""Writes models.md from the rule classes: `python docs/write_models.py`."""

import re
from collections.abc import Iterable
from pathlib import Path

from harmtrace.generic import Node, production, summary
from harmtrace.model import CLASSICAL, JAZZ, PAPER, POP, Model, name_of

INTRODUCTION = """# The models' rules

`python docs/write_models.py` writes this page from the classes. `harmtrace grammar --model M` adds each
rule's cost. [Analysis](analysis.md#models) says which model to use, and [Writing your own rules](rules.md)
explains the categories.

| Written | Meaning |
|---|---|
| `M`, `N`, `X`, `C`, `*` | Any mode (`M`, `N`), degree or chord class; anything |
| `II^m`, `V^7`, `VII^0`, `I` | A minor, dominant, diminished or major chord on that degree |
| `Prep()`, `Subst()`, `Inv()`, `Dia()` | A chord with [preparations or substitutes](rules.md#categories) |
| `V^triad` and the like | A [finer class](rules.md#categories) of chord |
| `V/X` | The degree a fifth above `X` |
| `A+`, `A \\| B`, `ε` | One or more; either; nothing |
| `A@X` | `A` in the key of `X` |
"""


def spec(rule: type[Node]) -> str:
    """The paper's number for it, which is the second paragraph of its docstring."""
    found = re.search(r"Specs? \d.*", vars(rule).get("__doc__") or "")
    return found[0] if found else ""


def table(rules: Iterable[type[Node]]) -> str:
    rows = ["| Rule | Name | Production | Meaning | Example |", "|---|---|---|---|---|"]
    for rule in rules:
        if sides := production(rule):
            example = vars(rule).get("example")
            cells = (
                f"`{rule.__name__}`",
                name_of(rule),
                f"`{' → '.join(sides)}`",
                f"{summary(rule)} {spec(rule)}".strip(),
                example or "",
            )
            rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(rows) + "\n"


def difference(model: Model, base: Model) -> str:
    dropped = ", ".join(f"`{rule.__name__}`" for rule in base.rules if rule not in model)
    opening = f"The rules of `{base.name}`, less {dropped}, and these:"
    return f"## {model.name}\n\n{opening}\n\n" + table(rule for rule in model.rules if rule not in base)


def page() -> str:
    paper = "## paper\n\nA spec is a numbered rule of [the paper](paper.md).\n\n" + table(PAPER.rules)
    classical = "## classical\n\nThese are in `harmtrace.model.classical`.\n\n" + table(CLASSICAL.rules)
    return "\n".join([INTRODUCTION, paper, difference(JAZZ, PAPER), difference(POP, JAZZ), classical])


if __name__ == "__main__":
    Path(__file__).with_name("models.md").write_text(page(), encoding="utf-8")
