"""HTML as a browser shows it, cited by heading.

Gathering text node by node is slow. So the few elements that shape the text are wrapped in control
characters, the parser gives all the text in one call, and those marks are then turned into layout.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from mcp_fts.extract import dates
from mcp_fts.extract.clean.decoding import decode
from mcp_fts.extract.definitions import option_rows, subdivided
from mcp_fts.extract.headings import Heading, OpenHeadings, title_among
from mcp_fts.extract.inline import marked_address, raised, without_addresses
from mcp_fts.extract.readers.web.nesting import flattened
from mcp_fts.extract.sections import table_row
from mcp_fts.extract.source import Source
from mcp_fts.model.documents import Document, Section

_LINE, _PARAGRAPH, _CELL, _ROW, _ROW_END, _HEADING, _HEADING_END, _CODE, _CODE_END = "\1\2\3\4\5\6\7\16\17"

_BLOCKS = (
    "p div section article aside main header footer nav blockquote ul ol dl dd table caption figure "
    "figcaption form fieldset legend address details summary center textarea"
)
_WRAPPERS = {
    **dict.fromkeys(_BLOCKS.split(), (_PARAGRAPH, _PARAGRAPH)),
    **{f"h{level}": (f"{_HEADING}{level}", _HEADING_END) for level in range(1, 7)},
    **dict.fromkeys(("br", "li", "dt", "option"), (_LINE, "")),
    **dict.fromkeys(("td", "th"), (_CELL, "")),
    **dict.fromkeys(("button", "label", "select", "text"), (" ", " ")),
    "hr": (_PARAGRAPH, ""),
    "tr": (_ROW, _ROW_END),
    "pre": (_CODE, _CODE_END),
}
# A single word only names an icon. A field's value is what someone typed, unless it is a password.
_TYPED = ":not([type]), [type=text], [type=email], [type=tel], [type=number], [type=date]"
_LABELLED = f'img[alt*=" "], input[value]:is({_TYPED})'
_UNSEEN = ["script", "style", "template", "iframe", "noembed", "rp"]
# Menus repeat on every page of a site. One that holds prose was left unclosed, or is more than a menu.
_CLUTTER = ":is(nav, [role=navigation]):not(:has(h1, main, article, p:not(:has(a)))), a.headerlink"

# An HTML parser takes XHTML's `<title/>` for an opening tag, which swallows the page.
_SELF_CLOSED = re.compile(r"<(title|script|style|iframe|textarea|h[1-6]|nav|pre)(?:\s[^<>]*+|/)(?<=/)>")
_XHTML = re.compile(r"<\?xml|<html[^<>]*\sxmlns=")
_TERM_LEVEL = 7  # of a defined term: below all headings
_SYNONYM = "\20"
_QUOTE, _QUOTE_END = "\21\22"
_QUOTE_MARK = re.compile(f"([{_QUOTE}{_QUOTE_END}]\n*)")
_INLINE = 'a[href^="http" i], a[href^="mailto:" i], sup, ruby, :is(span, a)[style*=super]'
_LIFTED = re.compile(r"vertical-align: *super")
_LONGEST_MARK = 40  # characters; a longer raised text is small print
_CITATION = "blockquote[type=cite], blockquote.gmail_quote, .gmail_quote > blockquote"
_DEFINING = 5  # words in a definition, on average
_LEAST_LINKS, _LINK_SHARE = 10, 0.5  # with so many, and so much of its text in them, a page is navigation
_PROLOGUE = 1000  # characters
_MARK = re.compile("[\1-\7\16-\20]")
_PLAIN_ROW = re.compile(f"{_ROW}([^{_ROW}{_ROW_END}{_HEADING}{_CODE}]*){_ROW_END}")
_TITLE = re.compile(f"{_HEADING}([1-9])([^{_HEADING}{_HEADING_END}]*){_HEADING_END}?")
_LISTING = re.compile(f"{_CODE}([^{_CODE_END}]*){_CODE_END}?")
_BREAKING = f"[{_PARAGRAPH}-{_HEADING_END}{_CODE_END}]"
_BREAK = re.compile(f"{_BREAKING}{_BREAKING}*")  # `re` searches for this faster than for a set with `+`


def read(source: Source) -> Iterator[Document]:
    tree = parse(decode(source.data()), xhtml=source.name.lower().endswith(".xhtml"))
    about = {
        (meta.attrs.get("name") or "").lower().removeprefix("dc."): _flat(meta.attrs.get("content") or "")
        for meta in tree.tags("meta")
    }
    title = next((_flat(node.text()) for node in tree.css("head > title, body > title")), "")
    parts, heading = _sections(tree)
    links = [len(_flat(link.text())) for link in tree.css("a[href]")]
    if len(links) >= _LEAST_LINKS and sum(links) > _LINK_SHARE * sum(len(part.text) for part in parts):
        parts = [replace(part, navigation=True) for part in parts]
    yield Document(
        parts,
        title=title or heading,
        author=about.get("author") or about.get("creator", ""),
        subject=about.get("description", ""),
        keywords=about.get("keywords", ""),
        created=dates.parse(about.get("date") or about.get("created", "")),
    )


def sections(markup: str, *, xhtml: bool = False) -> list[Section]:
    return _sections(parse(markup, xhtml=xhtml))[0]


def mail_sections(markup: str) -> list[Section]:
    """With `>` before each quoted line, as a mail in plain text has it."""
    tree = parse(markup)
    for node in tree.css(_CITATION):
        node.insert_before(f"{_PARAGRAPH}{_QUOTE}{_PARAGRAPH}")
        node.insert_after(f"{_PARAGRAPH}{_QUOTE_END}{_PARAGRAPH}")
    parts, depth = _sections(tree)[0], 0
    for part in parts:
        pieces = []
        for piece in _QUOTE_MARK.split(part.text):
            if piece[:1] in (_QUOTE, _QUOTE_END):
                depth += 1 if piece[0] == _QUOTE else -1
            else:
                pieces.append(re.sub(r"(?m)^(?=.)", "> " * depth, piece) if depth > 0 else piece)
        part.text = "".join(pieces)
    return [part for part in parts if part.text]


def parse(markup: str, *, xhtml: bool = False) -> LexborHTMLParser:
    if xhtml or _XHTML.search(markup, 0, _PROLOGUE):
        markup = _SELF_CLOSED.sub(r"<\1></\1>", markup)
    # With events, the parser goes through a whole `select` for each option that it adds.
    return LexborHTMLParser(flattened(markup, _WRAPPERS), options=LexborDocumentOptions.WO_EVENTS)


def _sections(tree: LexborHTMLParser) -> tuple[list[Section], str]:
    """The sections, and the title if a heading gives one."""
    preamble, *rest = _TITLE.split(_PLAIN_ROW.sub(_row, _marked_text(tree)))
    parts = [Section(_layout(preamble))]
    above, headings = OpenHeadings(), []
    for level, marked, body in zip(map(int, rest[::3]), rest[1::3], rest[2::3], strict=True):
        title = ", ".join(_flat(name).rstrip(" ¶") for name in marked.split(_SYNONYM))
        if title or level >= _TERM_LEVEL:  # a term without a name ends its list
            parts.append(Section(f"{title}\n\n{_layout(body)}".lstrip(), above.enter(level, title)))
        else:
            parts.append(Section(_layout(body), parts[-1].heading))
        if title and level < _TERM_LEVEL:
            headings.append(Heading(0, level, title))
    title = title_among(headings, opens=not parts[0].text)
    return subdivided([part for part in parts if part.text], option_rows), title


def _marked_text(tree: LexborHTMLParser) -> str:
    body = tree.body
    if body is None:
        return ""
    body.strip_tags(_UNSEEN)
    for node in reversed(body.css(_CLUTTER)):
        node.decompose()
    for node in reversed(body.css(_INLINE)):
        _mark_inline(node)
    for node in body.css("dl"):
        _mark_terms(node)
    for node in [it for it in body.traverse() if it.tag in _WRAPPERS]:  # a selector for each is slower
        before, after = _WRAPPERS[node.tag or ""]
        node.insert_before(before)
        if after:
            node.insert_after(after)
    for node in body.css(_LABELLED):
        node.insert_before(f" {node.attrs.get('alt' if node.tag == 'img' else 'value')} ")
    return body.text()


def _mark_inline(node: LexborNode) -> None:
    text = node.text()
    if node.tag == "a" and (address := marked_address(node.attrs.get("href") or "", text)):
        node.insert_after(address)
    if node.tag == "ruby":  # its reading would split the word
        readings = node.css("rt")
        node.insert_after(f" {''.join(each.text() for each in readings)} ")
        for each in readings:
            each.decompose()
    elif (node.tag == "sup" or _LIFTED.search(node.attrs.get("style") or "")) and (
        shown := without_addresses(text)
    ):
        node.replace_with(
            text.replace(shown, raised(shown), 1) if len(shown) <= _LONGEST_MARK else f" {text}"
        )


def _mark_terms(node: LexborNode) -> None:
    """Make a definition list's terms headings, unless it is a table of contents or only labels values."""
    items = [item for child in node.iter() for item in (child.iter() if child.tag == "div" else [child])]
    definitions = [item for item in items if item.tag == "dd" and not _only_lists(item)]
    if not definitions or sum(len(it.text().split()) for it in definitions) < _DEFINING * len(definitions):
        return
    depth, parent = 0, node.parent
    while parent is not None:
        depth, parent = depth + (parent.tag == "dd"), parent.parent
    level = min(_TERM_LEVEL + depth, 9)
    for tag, run in groupby(items, lambda item: item.tag):
        if tag == "dt":  # several in a row share one definition
            first, *others = run
            first.insert_before(f"{_HEADING}{level}")
            for synonym in others:
                synonym.insert_before(_SYNONYM)
            (others or [first])[-1].insert_after(_HEADING_END)
    node.insert_after(f"{_HEADING}{level}{_HEADING_END}")


def _only_lists(definition: LexborNode) -> bool:
    tags = {child.tag for child in definition.iter()}
    return tags == {"dl"} and not definition.text(deep=False).strip()


def _row(found: re.Match[str]) -> str:
    """A row of data is one line. A table that only lays out the page keeps its paragraphs."""
    cells = [_flat(cell) for cell in found[1].split(_CELL)[1:]]
    if len(cells) < 2:
        return _PARAGRAPH + found[1] + _PARAGRAPH
    return table_row(cells) + _LINE


def _layout(marked: str) -> str:
    blocks = []
    for number, part in enumerate(_LISTING.split(marked)):
        if number % 2:
            if code := _MARK.sub("\n", without_addresses(part)).strip("\n").rstrip():
                fence = "~~~~" if "```" in code else "```"
                blocks.append(f"{fence}\n{code}\n{fence}\n\n")
            continue
        for paragraph in _BREAK.split(" ".join(part.split())):
            if paragraph := paragraph.strip(" " + _LINE):
                if _LINE in paragraph:
                    paragraph = "\n".join(line.strip() for line in paragraph.split(_LINE))
                blocks.append(paragraph + "\n\n")
    return "".join(blocks)


def _flat(marked: str) -> str:
    return " ".join(_MARK.sub(" ", marked).split())
