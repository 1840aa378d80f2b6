"""Explains chord progressions, and finds the tunes that share their harmony.

The names are listed in `__init__.pyi`. Each is imported when it is first used, so that analysing a few chords
waits for neither numpy nor pydantic.
"""

import time as _time

from harmtrace.lazy_names import lazy_names as _lazy_names

__getattr__, __dir__, __all__ = _lazy_names(__name__, __file__)

__version__ = "0.3.0"
_IMPORTED = _time.time_ns()  # a file that is written later may not be the code that runs
