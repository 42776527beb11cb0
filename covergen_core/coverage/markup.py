"""XML from tools that we do not control. No entity is expanded, and nothing is fetched."""

from __future__ import annotations

import re
from typing import Any

from lxml import etree

from covergen_core.coverage.text import legible

Element = Any
MAX_DEPTH = 256
_DECLARATION = re.compile(r"\A[\s\ufeff]*<\?xml\s[^>]*>", re.IGNORECASE)
_BEFORE_THE_ROOT = re.compile(r"<(?![!?])|<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)|<!DOCTYPE", re.DOTALL)


def plain_xml(text: str) -> bytes:
    """The document as UTF-8, whatever it declares. Raises `ValueError` if it defines entities."""
    for found in _BEFORE_THE_ROOT.finditer(text):
        if found[0] == "<!DOCTYPE" and "<!ENTITY" in text:
            raise ValueError("it defines XML entities, which covergen refuses to expand")
        if found[0] in ("<", "<!DOCTYPE"):
            break
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)
    return legible(text).encode()


def parse_xml(data: bytes, *, long_texts: bool = False) -> Element:
    """The root element. Raises `ValueError` for what is not well formed."""
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        huge_tree=long_texts,
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise ValueError(f"its nesting is over the limit of {MAX_DEPTH} levels") from None
        raise ValueError(f"its XML is cut off or malformed ({error.msg})") from None
