"""What a lead sheet shows in any medium: its bars, their contents, and the marks that join chords."""
