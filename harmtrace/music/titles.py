"""Groups the versions of a tune by their titles, and tells a title from a program's placeholder."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# What is said of a chart or a recording, and not of the tune
_REMARK = re.compile(
    r"""\b(?: version | changes | arr(?:anged|angement)? | reharm\w* | remaster\w* | remix | feat
          | (?:take|page|part|pt)\W*(?:\d+|[ivx]+) | (?:real|fake)\ ?book | live\ (?:at|in|on|from) )\b
      | ^\W*(?: live | alt(?:ernate|ernative)?(?:\ take)? | original | acoustic | demo | edit | mono | stereo
          | reprise | instrumental | easy | simple | simplified | copy | in\ [a-g][b#]?m? | v? )[\W\d]*$""",
    re.VERBOSE,
)
# What notation programs fill in until the user types a title or a composer, in several languages
_PLACEHOLDER = re.compile(
    r"""(?: untitled(?:\ (?:score|song|tune|project))? | no\ title | (?:(?:score|work|song)\ )?title
          | (?:new\ )?score | flow(?=\ \d) | music21(?:\ fragment)?
          | titel | titre | t[ií]tulo | titolo | tytuł | название
          | unbenannte?(?:\ partitur)? | ohne\ titel | naamloze\ partituur | (?:partition\ )?sans\ titre
          | (?:partitura\ )?(?:sin|sem|senza|bez)\ (?:t[ií]tulo|titolo|tytułu)
          | (?:партитура\ )?без\ названия | 未命名乐谱 | 無題のスコア
          | (?:composer|komponist|compositeur|compositore?)(?:\ ?/\ ?arr\w+)?
        )[-\ _]?\d*""",
    re.VERBOSE,
)


def first_given(*names: str) -> str | None:
    """Gives the first title or composer that is neither blank nor a placeholder such as "Untitled"."""
    stripped = (name.strip() for name in names)
    return next(
        (name for name in stripped if name and not _PLACEHOLDER.fullmatch(name.lower().strip("[]()<>"))), None
    )


def normalised_title(title: str) -> str:
    """Strips a title of case, accents, punctuation, an outer article, brackets and " - composer"."""
    text = unicodedata.normalize("NFKD", title).casefold().replace("&", " and ").replace("’", "'")
    text = _ASIDE.sub("", text).split(" - ")[0].strip() or text
    text = re.sub(r"^(?:the|an?) |, (?:the|an?)$", "", re.sub(r"in'(?!\w)", "ing", text))
    return "".join(filter(str.isalnum, text))


def tunes_of(titles: Sequence[str]) -> list[str]:
    """Gives each title a name that it shares with the other versions of its tune.

    A subtitle is often left off, so it counts only where two differ, as in "Blues (for Alice)" and "Blues (in
    the Night)". Titles with the same name always have the same `normalised_title`.
    """
    split = [(normalised_title(title), _subtitle(title)) for title in titles]
    subtitles = defaultdict[str, set[str]](set)
    for main, subtitle in split:
        subtitles[main] |= {subtitle} - {""}
    return [
        f"{main} ({subtitle})" if subtitle and len(subtitles[main]) > 1 else main for main, subtitle in split
    ]


def _subtitle(title: str) -> str:
    text = title.casefold()
    asides = [aside[1:-1] for aside in _ASIDE.findall(text)] + _ASIDE.sub("", text).split(" - ")[1:]
    return "".join(normalised_title(aside) for aside in asides if not _REMARK.search(aside))
