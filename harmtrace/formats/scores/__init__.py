"""Reads and writes scores and lead sheets, as notation and backing-track programs save them.

Each format has a module or a package of its name. The other modules hold what several formats share.
"""
