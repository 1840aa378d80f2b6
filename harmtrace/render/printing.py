"""Handouts as PDF and PNG. Typst makes them, as it carries its fonts and needs no system library."""

import json
import re
import struct
import zlib
from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Literal

from harmtrace.analysis import Analysis
from harmtrace.errors import HarmTraceError
from harmtrace.render.parts import Part
from harmtrace.render.sheet.sheet import PLAIN, Options, title_of
from harmtrace.render.svg.handout import PAGE_HEIGHT, PAGE_WIDTH, handout_strips, printed_pages
from harmtrace.render.terminal import inert

Paper = Literal["a4", "letter"]

_LIMITS = {"PDF": (200, 10_000), "PNG": (20, 1_000)}  # songs, and bars in all
_HIGHEST = 65_000  # pixels of a PNG
_PAPERS = {"a4": "a4", "letter": "us-letter"}
_PIXELS = 2  # of a PNG for each pixel of the SVG
_POINTS = 0.75  # in a CSS pixel

# Whatever a user wrote reaches these Typst programs only inside the pictures, and so is never run.
_PDF = f"""
#set document(title: sys.inputs.title)
#set page(paper: sys.inputs.paper, margin: 0pt)
#for svg in json(bytes(sys.inputs.pages)) {{
  page(pad(top: 12mm, align(center, layout(_ => {{
    let wide = image(bytes(svg), format: "svg", width: {PAGE_WIDTH * _POINTS}pt)
    let tall = image(bytes(svg), format: "svg", height: {PAGE_HEIGHT * _POINTS}pt)
    if measure(wide).height > {PAGE_HEIGHT * _POINTS}pt {{ tall }} else {{ wide }}
  }}))))
}}
"""
_PNG = """
#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.picture), format: "svg", width: int(sys.inputs.width) * 1pt)
"""


def check_size(format: str, bars: Sequence[int]) -> None:
    """Refuses too much music before any of it is analysed. `bars` has the length of each song."""
    songs, most = _LIMITS[format]
    if len(bars) > songs or sum(bars) > most:
        raise HarmTraceError(f"a {format} holds at most {songs} songs or parts and {most:,} bars: write HTML")


def pdf(parts: Iterable[Analysis | Part], options: Options = PLAIN, paper: Paper = "a4") -> bytes:
    """Gives a PDF of these analyses or parts, each from a new page. `paper` is "a4" or "letter"."""
    listed = list(map(Part.of, parts))
    pages, titles = list(printed_pages(listed, options)), {inert(title_of(p.analysis.song)) for p in listed}
    title = (len(titles) == 1 and titles.pop()) or "Harmonic analysis"
    return _compiled(_PDF, "pdf", pages=json.dumps(pages), paper=_PAPERS[paper], title=title)


def png(parts: Iterable[Analysis | Part], options: Options = PLAIN) -> bytes:
    """Gives one PNG with each analysis or part below the last, at twice the size of the SVG."""
    pictures = handout_strips(parts, options)
    sizes = [re.findall(r'viewBox="0 0 (\d+) (\d+)"', picture[:200])[0] for picture in pictures]
    if _PIXELS * sum(int(height) for _, height in sizes) > _HIGHEST:
        raise HarmTraceError(f"a PNG may be at most {_HIGHEST:,} pixels high: write PDF or SVG")
    # Typst keeps the pixels of its last ten pictures, so those must be small.
    strips = [_compiled(_PNG, "png", picture=picture, width=sizes[0][0]) for picture in pictures]
    return strips[0] if len(strips) == 1 else _stacked(strips)


def _stacked(strips: Sequence[bytes]) -> bytes:
    """Joins PNGs of one width. Pillow would hold the whole picture at four bytes a pixel to write it."""
    from PIL import Image

    packer, data, width, height = zlib.compressobj(level=3), list[bytes](), 0, 0
    for strip in strips:
        with Image.open(BytesIO(strip)) as image:
            pixels, width, height = image.convert("RGB").tobytes(), image.width, height + image.height
        rows = (b"\0" + pixels[at : at + 3 * width] for at in range(0, len(pixels), 3 * width))
        data += map(packer.compress, rows)
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # eight bits for each of three colours
    chunks = (b"IHDR" + header, b"IDAT" + b"".join(data) + packer.flush(), b"IEND")
    return strips[0][:8] + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)


def _compiled(source: str, format: Literal["pdf", "png"], **inputs: str) -> bytes:
    try:
        import typst
    except ImportError:
        raise HarmTraceError("PDF and PNG need the pdf extra: pip install '.[pdf]' in the checkout") from None
    result = typst.compile(source.encode(), format=format, ppi=72 * _PIXELS, sys_inputs=inputs)
    assert isinstance(result, bytes)  # only a PNG of many pages is a list
    return result
