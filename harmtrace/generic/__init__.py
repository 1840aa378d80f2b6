"""Generic programming over annotated classes: write the rules as types, and the rest is derived.

    classes --reflect--> shapes --ground--> symbols --tables--> chart --derivation--> typed tree

This package knows no music, and the others know it only by these names.
"""

from harmtrace.generic.compile.symbols import Context, fits
from harmtrace.generic.compile.validate import MAX_COST, MAX_SPAN
from harmtrace.generic.derive.check import TreeError, check
from harmtrace.generic.derive.codec import from_data, to_data, with_stand_ins
from harmtrace.generic.derive.compare import Difference, common_size, diff, similarity
from harmtrace.generic.derive.derivation import Derivation, Parse
from harmtrace.generic.derive.fitting import refit
from harmtrace.generic.derive.located import Place, locate, tokens_of
from harmtrace.generic.derive.parser import IMPOSSIBLE, Setting, derivations, joins_of, parse, parses
from harmtrace.generic.derive.printer import brackets, label, outline, pretty, production, rules, summary
from harmtrace.generic.derive.sampler import cost_of, least_tree, sample
from harmtrace.generic.derive.skeleton import NOWHERE, Skeleton, frame_opened, skeleton_of
from harmtrace.generic.derive.sketches import Sketch, Sketches, slot_of
from harmtrace.generic.grammar import JOINS, Costs, Grammar
from harmtrace.generic.types.instances import indices_named_by
from harmtrace.generic.types.memo import memoised
from harmtrace.generic.types.node import Index, Node, children, fold, is_leaf, leaves, type_of, walk
from harmtrace.generic.types.reflect import category, fields, lineage, rules_in
from harmtrace.generic.types.rule_set import COST_PER_BIT, Rules
from harmtrace.generic.types.shapes import Framed, From, GrammarError, Shape, Type
from harmtrace.generic.types.timing import JoinCosts, Timing

__all__ = [
    "COST_PER_BIT",
    "IMPOSSIBLE",
    "JOINS",
    "MAX_COST",
    "MAX_SPAN",
    "NOWHERE",
    "Context",
    "Costs",
    "Derivation",
    "Difference",
    "Framed",
    "From",
    "Grammar",
    "GrammarError",
    "Index",
    "JoinCosts",
    "Node",
    "Parse",
    "Place",
    "Rules",
    "Setting",
    "Shape",
    "Skeleton",
    "Sketch",
    "Sketches",
    "Timing",
    "TreeError",
    "Type",
    "brackets",
    "category",
    "check",
    "children",
    "common_size",
    "cost_of",
    "derivations",
    "diff",
    "fields",
    "fits",
    "fold",
    "frame_opened",
    "from_data",
    "indices_named_by",
    "is_leaf",
    "joins_of",
    "label",
    "least_tree",
    "leaves",
    "lineage",
    "locate",
    "memoised",
    "outline",
    "parse",
    "parses",
    "pretty",
    "production",
    "refit",
    "rules",
    "rules_in",
    "sample",
    "similarity",
    "skeleton_of",
    "slot_of",
    "summary",
    "to_data",
    "tokens_of",
    "type_of",
    "walk",
    "with_stand_ins",
]  # fmt: skip
