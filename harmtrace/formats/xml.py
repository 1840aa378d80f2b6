"""Parses an XML document, within limits on its size and depth."""

import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document
from harmtrace.music.scanner import quoted

MAX_XML_BYTES = 64 * 2**20
MAX_NODES = 1_000_000  # elements and attributes
MAX_DEPTH = 100

# Unicode is left to `Document.text`, which knows its byte-order marks.
_DECLARED = re.compile(rb"""\s*+<\?xml[^>]{0,80}?encoding\s*=\s*["'](?!utf|puny|idna)([\w.-]{1,40})""", re.I)


def load_xml(document: Document) -> Element:
    """Gives the root element of a document. Tags come without their namespace."""
    text = xml_text(document).replace("\xa0", " ")  # as when it is pasted from a web page
    # Counted beforehand, as the parser builds all the attributes of an element before it reports any.
    if text.count("<") - text.count("</") + text.count("=") > MAX_NODES:
        raise HarmTraceError(f"XML may have at most {MAX_NODES:,} elements and attributes")
    # ElementTree's own parser cannot refuse declarations, and defusedxml's takes four times as long.
    parser, tree = expat.ParserCreate(), TreeBuilder()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse
    parser.SkippedEntityHandler = _refuse_undefined
    try:
        parser.Parse(text, True)
    except (expat.ExpatError, UnicodeError) as error:
        raise HarmTraceError(f"invalid XML: {error}") from None
    level = [root := tree.close()]
    for _ in range(MAX_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise HarmTraceError(f"XML may be nested at most {MAX_DEPTH} deep")
    for element in root.iter() if "xmlns:" in text else ():
        element.tag = element.tag.rpartition(":")[2]
    return root


def xml_text(document: Document) -> str:
    """Gives the text of a document from its first tag on, read in the encoding that it declares."""
    if len(document.content) > MAX_XML_BYTES:
        raise HarmTraceError(f"a file may hold at most {MAX_XML_BYTES // 2**20} MiB of XML")
    if isinstance(document.content, str) or not (declared := _DECLARED.match(document.content)):
        return document.text[max(document.text.find("<"), 0) :]
    try:
        return document.content.decode(name := declared[1].decode()).lstrip()
    except (LookupError, UnicodeError):
        raise HarmTraceError(f"the XML cannot be read as {quoted(name)}, which it declares") from None


def _refuse(*declaration: object) -> None:
    raise HarmTraceError("XML that declares entities or attributes is not read")


def _refuse_undefined(name: str, _: bool) -> None:
    raise HarmTraceError(f"invalid XML: undefined entity {quoted(name)}")
