"""Says conditions, results and errors in plain words. What only code can say is left unsaid."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from itertools import islice

from covergen_adapters.languages.probing.reading import parts
from covergen_core.api import Document, Node, ancestors, descendants

SHORT = re.compile(r""""[^"\\]{1,36}"|'[^'\\]'|(?!.*\.\d{5})[\w.:-]{1,24}""")
"""A value that a title can hold as it is written."""

_OPERAND = r"""([\w$.:-]+|'[^'\\]*'|"[^"\\]*")"""
_SIGNS = {"===?": "is", "!==?": "is not", "<=": "is at most", ">=": "is at least", "<": "is below"}
_SIGNS |= {">": "is above", "%": "mod", r"\+": "plus", "-": "minus", r"\*": "times", "/": "over"}
# In turn, with X for an operand.
_CONDITIONS = {
    r"\b(?:this|self|Self)\.#?|\B@|[?&](?=\.)|\b\w+\.(?=Err)": "",
    r"errors\.(?:Is|As)\(\w+, &?X\)|^err == X": r"the error is \1\2",
    r"len\(X\)|X\.(?:len\(\)|length\b|size(?= ===? 0$))": r"\1\2 length",
    r"""(?: length ===? 0| ===? (?:""|''))$""": " is empty",
    r"""(?: length(?: > 0)?| !==? (?:""|''))$""": " is not empty",
    r"\.(?:is_(\w+)\(\)|(empty|nil|zero|negative|positive|even|odd|blank|present)\?)": r" is \1\2",
    r"""typeof X ===? ['"](\w+)['"]|isinstance\(X, X\)""": r"\1\3 is of type \2\4",
    r"(?: instanceof |\.is_a\?[( ])X\)?": r" is of type \1",
    r"strings\.Has(Prefix|Suffix)\(X, X\)": r"\2 has the \1 \3",
    r"\.(?:includes|include\?|contains|has|key\?)[( ]X\)?": r" has \1",
    r"\.(start|end)s?_?[wW]ith\??[( ]X\)?": r" \1s with \2",
    r"X (not )?in X": r"\1 is \2in \3",
    r"\b(?:time|[a-z])\.(?=[A-Za-z])": "",
    r"(?<=\d)\.\.=?": " to ",
    **{f" {sign} ": f" {words} " for sign, words in _SIGNS.items()},
    "^(?!ok$)X$": r"\1 is set",
}
_KINDS = {
    '""$': "an empty string",
    r"\[\](\S*\{\})?$": "an empty list",
    r"\{\}$": "an empty object",
    '["`]': "a string",
    r"(vec!)?\[": "a list",
    r"map\[|[\w:]*Map\b": "a map",
    r"\{": "an object",
    r"-?\d[\d.e_+-]*$": "a number",
    r"(-?\d+) \* time\.(\w+)$": r"\1 \2s",
    r"(?:new )?(?:\w+[.:]+)*([A-Z]\w*) ?(?:[({]|::)": r"a \1",
}
_SIGN_NAMES = {".": "dot", "-": "dash", "/": "slash", "_": "underscore"}
_DANGLING = (
    "a an and are as at be but by for from got in is must not of on one or than the to was with"
)
_MOST_WORDS = 8


def in_words(condition: str) -> str:
    pieces = re.split(r"\s+(&&|\|\||and|or)\s+", re.sub(r"^\((.*)\)$", r"\1", condition))
    joints = {"&&": "and", "and": "and", "||": "or", "or": "or"}
    words = [joints.get(piece) or _clause(piece) for piece in pieces]
    return " ".join(words) if all(words) else ""


def conditions_met(document: Document, function: Node, ran: Callable[[Node], bool]) -> list[str]:
    """Those of the branches that `ran`, the last first. Under recursion they tell nothing."""
    name, body = (document.text_of(function.child_by_field_name(f)) for f in ("name", "body"))
    if name and re.search(rf"(?<![\w.])(this\.|self\.)?{re.escape(name)}\(", body):
        return []
    branches = (each for node in descendants(function) for each in _branches(document, node))
    said = ((lead, in_words(code)) for lead, code, branch in branches if branch and ran(branch))
    return [f"{lead} {words}" for lead, words in said if words][::-1]


def opens_on(document: Document, lines: Collection[int], branch: Node) -> bool:
    """Whether a branch starts on one of these lines. One that shares a line may not have run."""
    while branch.type in ("block", "statement_list", "else_clause", "then", "else") and parts(
        branch
    ):
        branch = parts(branch)[0]
    before = document.data[document.data.rfind(b"\n", 0, branch.start_byte) + 1 : branch.start_byte]
    is_alone = re.fullmatch(rb"\s*(((?!match |=>).)*=> )?", before)
    return bool(is_alone) and document.line_at(branch.start_byte) in lines


def bare(code: str) -> str:
    """A value without what only wraps it."""
    found = re.fullmatch(r"(?s)&?(?:(?:Ok|Some|String::from)\((.*)\)|(.*))", code)
    return bare(found[1]) if found and found[1] else code.removeprefix("&")


def returning(code: str) -> str:
    """A short value itself, after any word that labels it, or else its kind."""
    if re.fullmatch(rf"(?:[\w.]+ )?(?:{SHORT.pattern})", code := bare(code)):
        return f"returns {code}"
    kinds = (found.expand(words) for p, words in _KINDS.items() if (found := re.match(p, code)))
    return "returns " + re.sub("^a(?= [AEIO])", "an", next(kinds, "its result"))


def error_in_words(message: str, given: Collection[str] = ()) -> str:
    """Its first clause, less the values in it. Empty if that is too long to be said whole."""
    plain = re.sub(r"""(?<!\w)(['"`]).*?\1|(?<=\w)'""", "", message).lower()
    clauses = [*filter(None, _clauses(plain, given))]
    words = next((each for each in clauses if each[1:]), clauses[0] if clauses else [])
    return " ".join(words) if len(words) <= _MOST_WORDS and plain.isascii() else ""


def spoken(title: str) -> str:
    """With nothing but words, for a title that becomes a name."""

    def said(quoted: re.Match[str]) -> str:
        if len(text := quoted[2]) == 1 and not text.isalnum():
            return _SIGN_NAMES.get(text) or unicodedata.name(text, "").lower()
        return text.encode("ascii", "ignore").decode()

    title = re.sub(r"""(["'])(.*?)\1""", said, re.sub(r"\w+::|(?<=\d)\.0(?![.\d])", "", title))
    title = re.sub(r"(?<!\w)-(?=\w)", "minus ", re.sub(r"(?<=\d)\.(?=\d)", " point ", title))
    return " ".join(re.findall(r"[^\W_]+", title))


def snake(name: str) -> str:
    parted = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return "_".join(re.findall(r"[^\W_]+", parted)).lower()


def _branches(document: Document, node: Node) -> Iterator[tuple[str, str, Node | None]]:
    """Each with its condition. Grammars agree on these names."""
    field, text = node.child_by_field_name, document.text_of
    if node.type.startswith(("if", "elif", "elsif", "unless", "ternary")):
        code = re.sub(r"^let (\w+)\(.*\) = (.*)", r"\2 == \1", text(field("condition")))
        if code == "err != nil":
            called = re.search(r"\w+(?=\()", text(field("initializer") or node.prev_named_sibling))
            code = f"{called[0]} fails" if called else ""
        leads = ("unless", "when") if node.type.startswith("unless") else ("when", "unless")
        yield leads[0], code, field("consequence") or field("body")
        yield leads[1], code, field("alternative")
    elif node.type.endswith(("_case", "_arm", "when")) and parts(node):
        chosen = (each.child_by_field_name("value") for each in islice(ancestors(node), 2))
        subject = text(next(filter(None, chosen), None)).strip("*&()")
        label = text(field("pattern") or field("value") or field("type"))
        label = re.sub(r"(?<=\w) ?[({].*| \|.*|, .*|^_$", "", label) if subject else label
        code = f"{subject} == {label or 'anything else'}" if subject else label
        yield "when", re.sub("^self ", "it ", code), field("body") or parts(node)[-1]


def _clause(condition: str) -> str:
    text = plain = re.sub("^(!|not )", "", condition)
    for pattern, words in _CONDITIONS.items():
        text = re.sub(pattern.replace("X", _OPERAND), words, text)
    if not re.fullmatch(f"{_OPERAND}( {_OPERAND})+", text) or text.count(" is ") > 1:
        return ""
    if plain == condition:
        return text
    return text.replace(" is ", " is not ").replace(" not not", "") if " is " in text else ""


def _clauses(message: str, given: Collection[str]) -> Iterator[list[str]]:
    for clause in re.split(r"[:;,({\[\n]|\.(?!\w)| - ", message):
        words = [word for word in re.findall(r"\w+", clause) if word not in given]
        while words and words[-1] in _DANGLING.split():
            words.pop()
        yield words[words[:1] == ["is"] :]
