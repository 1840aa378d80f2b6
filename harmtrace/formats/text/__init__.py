"""Reads and writes typed songs: plain charts, ChordPro, and chords over lyrics.

`songbook` defines the formats. It cuts a text into lines with `lexer`, and into songs with `split_songs`.
`classify_lines` then tells what each line is, and `reader` puts the lines on a `sheet`, whose chords `bars`
gathers into bars.

A line of chords on the command line imports nearly all of this. A pattern that such a line does not need is
therefore kept as text, and `re` compiles it when it is first used.
"""
