"""Generic programming over annotated classes: write the rules as types, and the rest is derived.

    classes --reflect--> shapes --ground--> symbols --tables--> chart --derivation--> typed tree

This package knows no music, and the others know it only by the names in `__init__.pyi`. Each is
imported when it is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
