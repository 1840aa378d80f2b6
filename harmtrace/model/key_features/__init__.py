"""What speaks for a key, as features of the chords. `fit` weighs them, and `harmtrace.keys` adds them up."""
