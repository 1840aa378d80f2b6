"""Lists what headers and the parts of a song are called, in the languages of common songbooks."""

import re
import unicodedata
from functools import lru_cache

_LETTERS = re.compile(r"[^\W\d_]+")


def folded(name: str) -> str:
    """Gives a name without case or accents."""
    letters = unicodedata.normalize("NFD", name.lower())
    return letters if letters.isascii() else "".join(c for c in letters if not unicodedata.combining(c))


@lru_cache(maxsize=4096)
def words_of(text: str) -> frozenset[str]:
    """Gives the folded words of a short text, for looking up in the lists below."""
    return frozenset(_LETTERS.findall(folded(text)))


def part_stem(label: str) -> str:
    """Gives the folded label of a section without its number or count."""
    return folded(re.sub(r"[ .]*\d.*| [(x×].*", "", label[:80]))


def is_refrain(label: str) -> bool:
    """Tells whether a label names a chorus, in any of the known languages."""
    return part_stem(label) in REFRAINS


def _names(text: str) -> list[str]:
    return folded(text).split(", ")


_SYNONYMS = {
    "title": "song, song title, titel, titre, título, titolo, tytuł, název, название, "
    "songtitle, song name, canción, canção, canzone, chanson, lied, liedtitel, piosenka, píseň, песня, "
    "пісня, назва, judul, cím, naslov, 曲名, 歌名, タイトル, 제목",
    "artist": "artista, artiste, intérprete, interpret, künstler, wykonawca, исполнитель, 歌手",
    "key": "keysig, dbkeysig, key signature, tom, tono, ton, tonalidad, tonalidade, tonalità, tonalité, "
    "tonality, tonart, toneart, toonsoort, toonaard, tonacja, tónina, sävellaji, hangnem, nada dasar, "
    "тональность, тональність, 调, 調, キー, 키",
    "time": "timesig, time sig, time signature, meter, metre, takt, taktart, compás, compasso, metrum, "
    "размер",
    "capo": "capotraste, capotasto, capodastre, cejilla, kapo, kapodaster, kapodastr, "
    "capodastro, capodaster, каподастр, капо, カポ",
    "tuning": "tune, afinação, afinación, accordage, accordatura, stimmung, stemming, strój, ladění, "
    "viritys, stämning, строй, チューニング",
    "form": "structure, order, sequence, roadmap, forma, forme, ablauf, struttura, estructura, estrutura",
    "strumming": "strum, strum pattern, strumming pattern, rasgueo, batida, schlagmuster, bicie, бой",
    "pins": "pin",
}
# Headers that may hold note names, or whose names could be taken for sections
_OTHER_FIELDS = (
    "id, work, tempo, bpm, style, flow, notation, original key, transposedkey, scale, range, notes, "
    "melody, keywords, topic, topics, book, author, composer, album, copyright"
)
FIELDS = {name: field for field, names in _SYNONYMS.items() for name in (field, *_names(names))}
FIELDS |= {name: name for name in _names(_OTHER_FIELDS)}

# Headers whose values are rightly made of note names
NOTE_FIELDS = frozenset(
    _names("title, id, work, key, tuning, form, strumming, flow, pins, scale, range, notes, melody")
)
# Beside the name of an artist these give the title. Alone, they may give the composer or the writer.
LOOSE_TITLES = frozenset(_names("música, name, nome, nombre, nom, tema, brano, morceau"))

# The heading of a legend has a word for chords, and perhaps words that only describe the list.
CHORD_WORDS = frozenset(
    _names(
        "chords, chord, accords, accordi, acordes, akkorde, akkoorden, akordy, ackord, soinnut, аккорды, "
        "fingerings, griffe, chwyty"
    )
)
LEGEND_WORDS = CHORD_WORDS | frozenset(
    _names(
        "used, needed, list, legend, shapes, diagrams, definitions, voicings, guitar, ukulele, the, in, for, "
        "this, song, you, need, usados, utilizados, usati, utilizzati, utilisés, verwendete, benutzte, "
        "gebruikte, użyte, použité, используемые, lista, liste, de, des, les, los"
    )
)

# How the words for each fret begin, from the first to the twelfth
FRET_STEMS = tuple(
    tuple(_names(stems))
    for stems in (
        "first, one, prim, premi, erst, eerst, pierwsz, prvn, перв",
        "second, two, segund, deuxi, zweit, tweed, drugi, druh, втор",
        "third, three, terc, terz, troisi, dritt, derd, trzec, tret, трет",
        "four, cuart, quart, quatri, vier, czwart, ctvrt, четв",
        "fifth, five, quint, cinqui, funf, vijf, piat, пят",
        "six, sext, sest, sechs, zesd, szost, шест",
        "seven, septi, setim, settim, sieb, zevend, siodm, седьм",
        "eight, octav, oitav, ottav, huiti, acht, восьм",
        "nin, noven, nono, nona, neuvi, neun, девят",
        "ten, decim, dixi, zehn, десят",
        "eleven",
        "twel",
    )
)
CAPO_LEAD_INS = frozenset(_names("play, played, use, put, with, a, the, con, com, avec, mit, met, z, с"))
WITHOUT = frozenset(_names("no, none, without, sem, sin, sans, senza, ohne, kein, geen, bez, без, нет"))
REFRAINS = frozenset(
    _names(
        "chorus, refrain, refrein, ritornello, rit, coro, estribillo, refrão, ref, refr, refren, refräng, "
        "omkvæd, припев, приспів"
    )
)
# Words that say more of a part, as in "Main riff" and "Intro chords"
PART_QUALIFIERS = CHORD_WORDS | frozenset(_names("main, guitar, piano, bass, harmonica, and, tab"))
PARTS = REFRAINS | frozenset(
    _names(
        "intro, introduction, verse, prechorus, pre-chorus, pre chorus, postchorus, post-chorus, "
        "post chorus, bridge, interlude, instrumental, solo, guitar solo, break, head, hook, riff, "
        "middle 8, middle eight, tag, vamp, turnaround, outro, ending, coda, "
        "couplet, pont, pré-refrain, strophe, vers, vorspiel, zwischenspiel, nachspiel, brug, "
        "strofa, ponte, introduzione, finale, strumentale, "
        "verso, estrofa, pre-coro, precoro, puente, introducción, interludio, final, "
        "pré-refrão, estrofe, introdução, primeira parte, segunda parte, "
        "zwrotka, wstęp, sloka, předehra, mezihra, "
        "куплет, вступление, проигрыш, бридж, кода, вступ, 前奏, 間奏, 间奏, イントロ"
    )
)
