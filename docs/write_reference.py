"""Writes the pages of the reference that come from the code: `python docs/write_reference.py`.

It fails if a public name has no docstring.
"""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType

import click

from harmtrace.cli.app import COMMANDS, app
from harmtrace.generic import Node, production, summary
from harmtrace.model import CLASSICAL, JAZZ, PAPER, POP, Model, name_of

FOLDER = Path(__file__).with_name("reference")
GENERATED = "`make docs` writes this page from the code."

PACKAGES = (
    "",
    ".analysis",
    ".music",
    ".formats",
    ".measures",
    ".retrieval",
    ".compose",
    ".learning",
    ".model",
)
MODULES = [f"harmtrace{name}" for name in (*PACKAGES, ".generic", ".strategies")]
WRITERS = {
    "formats.scores.ireal_writing": "write_ireal write_ireal_page",
    "formats.scores.musicxml_writing": "write_musicxml",
    "formats.scores.midi": "write_midi",
    "render.score": "analysed_score",
    "render.romantext": "romantext romantext_file",
    "render.sheet.sheet": "Options",
    "render.parts": "Part part_for",
    "render.printing": "pdf png",
    "render.svg": "handout_svg handout_pages analysis_svg",
}

RULES = f"""# The built-in rules

{GENERATED} `harmtrace grammar --model M` adds each rule's cost.
[Analysing](../analysing.md#choose-a-model) says which model to use.

| Written | Meaning |
|---|---|
| `M`, `N`, `X`, `C`, `*` | Any mode (`M`, `N`), degree or chord class; anything |
| `II^m`, `V^7`, `VII^0`, `I` | A minor, dominant, diminished or major chord on that degree |
| `Prep()`, `Subst()`, `Inv()`, `Dia()` | A chord with [its preparations](rule-classes.md#categories) |
| `V^triad` and the like | A [finer class](rule-classes.md#categories) of chord |
| `V/X` | The degree a fifth above `X` |
| `A+`, `A \\| B`, `ε` | One or more; either; nothing |
| `A@X` | `A` in the key of `X` |
"""


def table(heading: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [list(heading), ["---"] * len(list(heading)), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


# The rules


def rules_page() -> str:
    paper = "## paper\n\nA spec is a numbered rule of [the paper](paper.md).\n\n" + rule_table(PAPER.rules)
    classical = "## classical\n\nThese are in `harmtrace.model.classical`.\n\n" + rule_table(CLASSICAL.rules)
    return "\n".join([RULES, paper, difference(JAZZ, PAPER), difference(POP, JAZZ), classical])


def difference(model: Model, base: Model) -> str:
    dropped = ", ".join(f"`{rule.__name__}`" for rule in base.rules if rule not in model)
    opening = f"This model has the rules of `{base.name}`, except for {dropped}. It adds these:"
    return f"## {model.name}\n\n{opening}\n\n" + rule_table(rule for rule in model.rules if rule not in base)


def rule_table(rules: Iterable[type[Node]]) -> str:
    def row(rule: type[Node], sides: Iterable[str]) -> list[str]:
        spec = re.findall(r"Specs? \d.*", vars(rule).get("__doc__") or "")  # the paper's number for it
        meaning, example = " ".join([summary(rule), *spec]), vars(rule).get("example") or ""
        return [f"`{rule.__name__}`", name_of(rule), f"`{' → '.join(sides)}`", meaning, example]

    rows = (row(rule, sides) for rule in rules if (sides := production(rule)))
    return table(("Rule", "Name", "Production", "Meaning", "Example"), rows)


# The commands


def commands_page() -> str:
    top = click.Context(app, info_name="harmtrace", show_default=True)
    shared = "[Output, the cache and the server](running.md) describes what all commands have in common."
    parts = [f"# Commands\n\n{GENERATED} {shared}\n", *command_parts(top)]
    for name in COMMANDS:
        context = click.Context(app.get_command(top, name), top, name)
        usage = " ".join([context.command_path, *context.command.collect_usage_pieces(context)])
        parts += [f"## {name}\n\n```text\n{usage}\n```\n", *command_parts(context)]
    return "\n".join(parts)


def command_parts(context: click.Context) -> list[str]:
    records = filter(None, (each.get_help_record(context) for each in context.command.params))
    rows = [(f"`{names}`", words.replace("  ", " ")) for names, words in records]
    if bare := [names for names, words in rows if not words or words.startswith("[")]:
        raise SystemExit(f"{context.command_path} does not explain {', '.join(bare)}")
    return [inspect.cleandoc(context.command.help) + "\n", table(("Argument", "Meaning"), rows)]


# The Python API


def api_page() -> str:
    arguments = (
        "[Arguments in Python](running.md#arguments-in-python) says what may stand for a song or a key."
    )
    parts, seen = [f"# Python API\n\n{GENERATED} {arguments}\n"], set()
    # These have a page of their own.
    seen |= {id(rule) for model in (PAPER, JAZZ, POP) for rule in model.rules}
    for module in map(import_module, MODULES):
        parts += [f"## {module.__name__}\n\n{prose(module, module.__name__)}\n"]
        parts += entries(module, module.__all__, seen)
    parts.append("## Writers\n\nThese functions write the formats that the commands write.\n")
    for name, names in WRITERS.items():
        parts += entries(import_module(f"harmtrace.{name}"), names.split(), seen, f"{name}.")
    return "\n".join(parts)


def entries(module: ModuleType, names: Iterable[str], seen: set[int], prefix: str = "") -> Iterator[str]:
    """Describes each function and class, and then lists the values and the names that came earlier."""
    others = []
    for name in sorted(names, key=lambda name: (name.lower(), name)):
        value = getattr(getattr(module, name), "__wrapped__", getattr(module, name))
        is_ours = re.match(r"harmtrace\.(?!_ext)", str(getattr(value, "__module__", "")))
        if is_ours and (inspect.isfunction(value) or inspect.isclass(value)) and id(value) not in seen:
            seen.add(id(value))
            yield entry(prefix + name, value)
        elif not (inspect.ismodule(value) or (inspect.isclass(value) and issubclass(value, Node))):
            others.append(f"`{name}`")
    if others:
        yield f"This module also has {', '.join(others)}.\n"


def entry(name: str, value: object) -> str:
    [definition] = ast.parse(textwrap.dedent(inspect.getsource(value))).body
    if isinstance(definition, ast.FunctionDef):
        return f"### {name}\n\n```text\n{signature(definition)}\n```\n\n{prose(definition, name)}\n"
    bases = ", ".join(map(ast.unparse, definition.bases))
    lines = [f"class {definition.name}" + f"({bases})" * bool(bases)]
    members = []
    for each in definition.body:
        if isinstance(each, ast.AnnAssign) and not (field := ast.unparse(each.target)).startswith("_"):
            lines.append(f"    {field}: {ast.unparse(each.annotation)}")
        elif isinstance(each, ast.FunctionDef) and each.name == "__init__":
            lines.append(f"    {signature(each)}")
        elif isinstance(each, ast.FunctionDef) and not each.name.startswith("_"):
            is_property = any("property" in ast.unparse(mark) for mark in each.decorator_list)
            words = " ".join(prose(each, f"{name}.{each.name}").split("\n\n>>>")[0].split())
            members.append(f"- `{each.name if is_property else signature(each)}`: {words}\n")
    code = "\n".join(lines)
    return (
        f"### {name}\n\n```text\n{code}\n```\n\n{prose(definition, name)}\n"
        + "\n" * bool(members)
        + "".join(members)
    )


def signature(function: ast.FunctionDef) -> str:
    arguments = re.sub(r"^(?:self|cls)(?:, |$)", "", ast.unparse(function.args))
    result = f" -> {ast.unparse(function.returns)}" if function.returns else ""
    return f"{function.name}({arguments}){result}"


def prose(definition: ast.FunctionDef | ast.ClassDef | ModuleType, name: str) -> str:
    text = inspect.getdoc(definition) if inspect.ismodule(definition) else ast.get_docstring(definition)
    if not text:
        raise SystemExit(f"{name} is public, and has no docstring")
    return re.sub(r"(?ms)^>>> .*?(?=\n\n|\Z)", lambda session: f"```text\n{session[0]}\n```", text)


PAGES = {"rules.md": rules_page, "commands.md": commands_page, "api.md": api_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        (FOLDER / file).write_text(page(), encoding="utf-8")
