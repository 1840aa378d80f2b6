"""The vocabulary has the type arguments of the categories: degrees, modes and chord classes."""

from harmtrace.model.vocabulary.classes import *
from harmtrace.model.vocabulary.degrees import *
from harmtrace.model.vocabulary.modes import *
