"""These modules hold what every grammar gets, such as a parser, a printer, a comparator and a sampler."""
