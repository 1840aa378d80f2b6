"""Parses an XML document, within limits on its size and depth."""

import re
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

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
    if len(document.content) > MAX_XML_BYTES:
        raise HarmTraceError(f"a file may hold at most {MAX_XML_BYTES // 2**20} MiB of XML")
    text = _text(document)
    text = text[max(text.find("<"), 0) :].replace("\xa0", " ")  # as when it is pasted from a web page
    # Counted beforehand, as the parser builds all the attributes of an element before it reports any.
    if text.count("<") - text.count("</") + text.count("=") > MAX_NODES:
        raise HarmTraceError(f"XML may have at most {MAX_NODES:,} elements and attributes")
    parser = DefusedXMLParser(target=_ShallowTree())
    parser.parser.AttlistDeclHandler = _refuse  # a default attribute would be copied into every element
    try:
        parser.feed(text)
        root: Element = parser.close()
    except DefusedXmlException:
        raise HarmTraceError("XML that declares entities or attributes is not read") from None
    except (ParseError, UnicodeError) as error:
        raise HarmTraceError(f"invalid XML: {error}") from None
    return root


def _text(document: Document) -> str:
    if isinstance(document.content, str) or not (declared := _DECLARED.match(document.content)):
        return document.text
    try:
        return document.content.decode(name := declared[1].decode())
    except (LookupError, UnicodeError):
        raise HarmTraceError(f"the XML cannot be read as {quoted(name)}, which it declares") from None


def _refuse(*declaration: object) -> None:
    raise DefusedXmlException


class _ShallowTree(TreeBuilder):
    depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise HarmTraceError(f"XML may be nested at most {MAX_DEPTH} deep")
        return super().start(tag.rpartition("}")[2], attributes)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag.rpartition("}")[2])
