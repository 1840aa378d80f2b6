"""These modules turn the classes into a plain context-free grammar, and that into the chart's tables."""
