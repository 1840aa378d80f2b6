"""This package derives a parser, a printer, a comparator and more from grammars that are written as classes.

A subclass of `Node` without fields is a *category*, and one with fields is a *rule*: its base class rewrites
to its fields, in order. A rule whose fields hold no nodes is a *terminal*, and the *tokens* of an input are
instances of terminals. An `Index` is a class that serves as a type argument. A `Grammar` gathers rules under
a root:

    class Word(Node):
        text: str

    class Sentence(Node):
        words: tuple[Word, ...]

    grammar = Grammar(Sentence, [Sentence, Word])
    print(pretty(parse(grammar, [Word("hello"), Word("world")]).tree))

These conventions hold throughout:

- A tree is an immutable `Node`. It is *typed* if its nodes know their type arguments, as they do in the
  results of `parse`, `sample` and `check`.
- Costs add up, and the cheapest tree wins. Where probabilities are wanted, 2 more is half as likely.
- Tokens and leaves are counted from 0, and a range runs from `start` up to but not including `stop`.
- The parameter `start` of a function picks one instance of a generic root, such as `Root[A]`. By default any
  instance will do.
- A mistake in the classes raises a `GrammarError`, and a tree that does not fit them raises a `TreeError`.

The package knows no music. Its public names are listed in `__init__.pyi`, and each is imported when it is
first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
