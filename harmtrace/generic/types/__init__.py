"""These modules define the classes that a grammar is written in, and read those classes by reflection."""
