"""What a request may say, and the limits on it."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from harmtrace.compose.reharmoniser import Amount
from harmtrace.render.printing import Paper
from harmtrace.retrieval.summary import Boundary

MAX_BODY_BYTES = 12 << 20
MAX_SOURCE = 500_000  # characters
MAX_CHORDS = 3_000  # and as many bars, in a tune
MAX_BOOK = 5_000  # tunes in a songbook that a user brings

Name = Annotated[str, Field(max_length=200)]
Pins = Annotated[str, Field(max_length=5_000)]
Index = Annotated[int, Field(ge=0, le=MAX_CHORDS)]


class Request(BaseModel):
    """A field that is not known is refused, so that a misspelt one cannot go unnoticed."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class Tune(Request):
    """A tune, and how to analyse it."""

    source: str = Field(max_length=MAX_SOURCE, examples=["Dm7 G7 | Cmaj7"])
    """The tune itself, in any format of text that HarmTrace reads. It is never taken for a path."""
    key: Name | None = None
    """The home key, such as "Eb" or "C:min". With "auto", a key that the source states is ignored."""
    model: Name | None = None
    """The name of a model that the server was started with. With "auto", the chords choose one."""
    pins: Pins | Annotated[tuple[Name, ...], Field(max_length=500)] | None = None
    """Pins such as "5-8=F" or "12=V7/ii", in a list or with commas between them."""


class View(Tune):
    """A tune, and how to show it."""

    melody: str = Field(default="", max_length=MAX_SOURCE)
    """Notes for a source that has none, such as "60*0*1*C_62*1*3": pitch, start, length and name."""
    transpose: int = Field(default=0, ge=-11, le=11)
    """Semitones up, or down if negative. The key and the pins are those of the source."""
    part: Literal["C", "Bb", "Eb", "F"] | None = None
    """The key of the instrument that is to read it."""
    scales: bool = False
    guide_tones: bool = False
    sung: bool = False
    nashville: bool = False
    worksheet: bool = False


class Typing(View):
    """A tune as it is being typed."""

    shown: Name = ""
    """The `digest` of the sheet that the page already has."""


class Passage(View):
    """The chords of a tune from the index `first` to `last`."""

    first: Index
    last: Index


class Reharmonising(Passage):
    """A passage to be given other chords."""

    amount: Amount | Literal["simplify"] = "medium"
    seed: int = Field(default=0, ge=0, le=2**32)


class Worksheet(View):
    """A tune with the numerals that a student has typed, by the index of the chord."""

    answers: dict[Index, Annotated[str, Field(max_length=30)]]


class Saving(View):
    """A tune to be written as a file."""

    format: Name
    """A format of `harmtrace analyse` or of `harmtrace convert`, such as "pdf" or "musicxml"."""
    paper: Paper = "a4"
    answer_key: bool | None = None
    """True gives a worksheet's answer key alone, and false leaves it out of the worksheet."""


class File(Request):
    """A file that a user has brought."""

    name: Name
    content: str
    """Its bytes, in Base64."""


class Books(Request):
    """The songbook that some files make. Without files, it is the one that the server was started with."""

    files: tuple[File, ...] = Field(default=(), max_length=MAX_BOOK)


class Titles(Books):
    """The tunes of a songbook whose title or composer has some words."""

    words: Name = ""
    count: int = Field(default=100, ge=1, le=2_000)


class Pattern(Books):
    """A device or some numerals to find in a songbook."""

    pattern: Name
    section: Name | None = None
    at: Boundary | None = None
    count: int = Field(default=30, ge=1, le=2_000)


class Similar(Books, Passage):
    """A passage to look for in a songbook."""
