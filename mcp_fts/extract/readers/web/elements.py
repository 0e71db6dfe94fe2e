"""An HTML tree as blocks. The walk keeps its own stack, as pages nest deeper than Python's calls may."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mcp_fts.document import builder, inline, table
from mcp_fts.document.blocks import Aside, Block, Code, Heading, Paragraph, Row, Table, Text
from mcp_fts.document.inline import Run, Struck
from mcp_fts.document.table import Cell

TERM_LEVEL = 7  # of a defined term: below all headings

_BLOCKS = (
    "p div section article aside main header footer nav blockquote ul ol dl dd figure figcaption form "
    "fieldset legend address details summary center textarea hr"
).split()
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LINES = ("br", "li", "dt", "option")
_SPACED = ("button", "label", "select", "text")
# The markup that takes the place of an element's tags where it lies too deep to be parsed.
STAND_INS = {
    **dict.fromkeys((*_BLOCKS, *_HEADINGS, "pre"), ("<hr>", "<hr>")),
    **dict.fromkeys(_LINES, ("<br>", "")),
    **dict.fromkeys(_SPACED, (" ", " ")),
}
_UNSEEN = ["script", "style", "template", "iframe", "noembed", "rp"]
# Menus repeat on every page of a site. One that holds prose was left unclosed, or is more than a menu.
_CLUTTER = ":is(nav, [role=navigation]):not(:has(h1, main, article, p:not(:has(a)))), a.headerlink"
# A script shows a page that is hidden as a whole, and picks by id among the wordings for a place in a
# sentence. A style draws a control whose element is hidden. A cell has to keep its column.
_HIDDEN = (
    ':is([hidden], [style*="display:none" i], [style*="display: none" i])'
    ":not([hidden=until-found], td, th, caption, input, select, option, body, main, :has(h1, main))"
    ":not(span[id] > span[id])"
)
_HIDDEN_DETAIL = "that the page hides"
_ROWS = ("tr", "tbody", "thead", "tfoot")
_STRUCK = "s, del, strike, [style*=line-through]"
_STRIKING_RULE = re.compile(r"(?<![^\s,}])\w*(\.[A-Za-z][\w-]*+)\s*+\{[^{}]*line-through")
_RAISED = 'sup, :is(span, a):is([style*="align: super"], [style*="align:super"])'
_CITATION = "blockquote[type=cite], blockquote.gmail_quote, .gmail_quote > blockquote"
_TYPED = (
    None,
    "text",
    "email",
    "tel",
    "number",
    "date",
)  # fields whose value someone typed; never a password
_LONGEST_MARK = 40  # characters; a longer raised text is small print
_DEFINING = 5  # words in a definition, on average
_WHOLE = re.compile(r"\d{1,5}")

Leave = Callable[[], None] | None  # what is done at an element's end


@dataclass
class _OpenTable:
    has_header: bool  # so it holds data, and does not lay out the page
    rows: list[list[Cell]] = field(default_factory=list)
    about: list[Row] = field(default_factory=list)  # all of each row but its cells
    header_rows: int = 0
    caption: str = ""


def blocks(tree: LexborHTMLParser, *, marks_quotes: bool) -> list[Block]:
    if (body := tree.body) is None:
        return []
    classes = {
        name
        for sheet in tree.tags("style")
        if "line-through" in (rules := sheet.text())
        for name in _STRIKING_RULE.findall(rules)
    }
    body.strip_tags(_UNSEEN)
    # As one selector, this would look through the whole list again for each of its options.
    for choice in reversed(body.css("select:has(option[selected])")):
        for option in reversed(choice.css("option:not([selected])")):
            option.decompose()
    for node in reversed(body.css(_CLUTTER)):
        node.decompose()
    walk = _Walk()
    styled = (
        (", ".join([_STRUCK, *classes]), walk.strike),
        (_RAISED, walk.lift),
        *([(_CITATION, walk.quote)] if marks_quotes else []),
    )
    for selector, enter in styled:
        walk.styles |= dict.fromkeys((node.mem_id for node in body.css(selector)), enter)
    walk.hidden = {node.mem_id for node in body.css(_HIDDEN)}
    return walk.run(body)


class _Walk:
    def __init__(self) -> None:
        self.styles: dict[int, Callable[[], Leave]] = {}  # by node
        self.hidden: set[int] = set()  # the nodes that a browser does not show
        self._blocks: list[Block] = []
        self._unshown: list[Block] = []  # of hidden elements, since the last heading or listing
        self._lines: list[str] = []  # of the open paragraph
        self._runs: list[Run] = []  # of its open line
        self._struck = self._quoted = self._definitions = self._flat = 0  # how many such elements are open
        self._is_first_option = False  # the next one is, of its list
        self._tables: list[_OpenTable] = []
        self._cells: list[tuple[LexborNode, int]] = []  # of the open row, with where their blocks start
        self._lists: list[bool] = []  # for each open `dl`, whether its terms are headings
        self._entries: dict[str, Callable[[LexborNode], Leave]] = {
            **dict.fromkeys(_BLOCKS, self._block),
            **dict.fromkeys(_HEADINGS, self._heading),
            **dict.fromkeys(_LINES, self._line),
            **dict.fromkeys(_SPACED, self._spaced),
            **dict.fromkeys(("td", "th"), self._cell),
            "a": self._link,
            "img": self._picture,
            "input": self._input,
            "select": self._select,
            "option": self._option,
            "ruby": self._ruby,
            "pre": self._listing,
            "dl": self._list,
            "dt": self._term,
            "dd": self._definition,
            "table": self._table,
            "caption": self._caption,
            "tr": self._row,
        }

    def run(self, root: LexborNode) -> list[Block]:
        entries, styles, hidden = self._entries, self.styles, self.hidden
        stack: list[tuple[Iterator[LexborNode], Leave, Leave]] = [(root.iter(include_text=True), None, None)]
        while stack:
            for node in stack[-1][0]:
                if (tag := node.tag or "") == "-text":
                    text = node.text_content or ""
                    self._runs.append(Struck(text) if self._struck else text)
                    continue
                if hidden and node.mem_id in hidden and tag not in _ROWS:
                    hidden.remove(node.mem_id)
                    stack.append((iter([node]), None, self._hide()))
                    break
                leave = enter(node) if (enter := entries.get(tag)) else None
                end_style = style() if styles and (style := styles.get(node.mem_id)) else None
                stack.append((node.iter(include_text=True), end_style, leave))
                break
            else:
                _, end_style, leave = stack.pop()
                if end_style:
                    end_style()
                if leave:
                    leave()
        self._end_passage()
        return self._blocks

    # ---- Lines and paragraphs ----

    def _end_line(self) -> None:
        if self._flat:
            self._runs.append("\n")
        else:
            self._lines.append(inline.text([_on_one_line(run) for run in self._runs]))
            self._runs = []

    def _end_paragraph(self) -> None:
        if self._flat or not (self._runs or self._lines):
            self._runs += ["\n"] * bool(self._flat)
            return
        self._end_line()
        if text := "\n".join([" ".join(line.split()) for line in self._lines]).strip():
            self._add(Paragraph(text))
        self._lines = []

    def _end_passage(self) -> None:
        """End the paragraph, and add what was hidden so far. In its place, each piece would cut a chunk."""
        self._end_paragraph()
        if self._unshown and not self._flat:
            self._blocks.append(Aside("covered text", self._unshown, _HIDDEN_DETAIL))
            self._unshown = []

    def _hide(self) -> Leave:
        """Begin an element that is not shown. Its blocks are kept apart from the visible ones."""
        outer = self._blocks, self._unshown, self._lines, self._runs, self._flat
        self._blocks, self._unshown, self._lines, self._runs, self._flat = [], [], [], [], 0

        def leave() -> None:
            self._end_passage()
            own = [it for block in self._blocks for it in _unhidden(block)]
            self._blocks, self._unshown, self._lines, self._runs, self._flat = outer
            self._unshown += own

        return leave

    def _add(self, block: Text) -> None:
        if self._quoted and block.text:
            block.text = re.sub(r"(?m)^(?=.)", "> " * self._quoted, block.text)
        self._blocks.append(block)

    def _block(self, _: LexborNode) -> Leave:
        self._end_paragraph()
        return self._end_paragraph

    def _line(self, _: LexborNode) -> Leave:
        self._end_line()
        return None

    def _spaced(self, _: LexborNode) -> Leave:
        self._runs.append(" ")
        return lambda: self._runs.append(" ")

    def _gathered(self, use: Callable[[list[Run]], None]) -> Leave:
        """Begin an element whose runs are one block, whatever it holds."""
        self._end_passage()
        self._flat += 1

        def leave() -> None:
            self._flat -= 1
            if not self._flat:
                runs, self._runs = self._runs, []
                use(runs)

        return leave

    def _heading(self, node: LexborNode) -> Leave:
        return self._gathered(partial(self._add_heading, _HEADINGS[node.tag or ""]))

    def _add_heading(self, level: int, runs: list[Run]) -> None:
        block = builder.heading(level, [_on_one_line(run) for run in runs])
        block.text, block.title = (" ".join(it.split()).rstrip(" ¶") for it in (block.text, block.title))
        if block.title:
            self._add(block)

    def _listing(self, _: LexborNode) -> Leave:
        def add(runs: list[Run]) -> None:
            if listing := inline.words(runs).strip("\n").rstrip():
                self._add(builder.code(listing))

        return self._gathered(add)

    # ---- Within a line ----

    def strike(self) -> Leave:
        self._struck += 1

        def leave() -> None:
            self._struck -= 1

        return leave

    def lift(self) -> Leave:
        runs, start = self._runs, len(self._runs)

        def leave() -> None:
            if runs is self._runs and (shown := inline.words(runs[start:])):
                addresses = [run for run in runs[start:] if isinstance(run, inline.Address)]
                runs[start:] = [
                    inline.raised(shown) if len(shown) <= _LONGEST_MARK else f" {shown}",
                    *addresses,
                ]

        return leave

    def quote(self) -> Leave:
        self._quoted += 1

        def leave() -> None:
            self._end_paragraph()
            self._quoted -= 1

        return leave

    def _link(self, node: LexborNode) -> Leave:
        url = node.attrs.get("href") or ""
        address = inline.link(node.text(), url) if url[:4].lower() in ("http", "mail") else None
        return (lambda: self._runs.extend(address)) if address else None

    def _picture(self, node: LexborNode) -> Leave:
        if " " in (label := node.attrs.get("alt") or ""):  # a single word only names an icon
            self._runs.append(f" {label} ")
        return None

    def _input(self, node: LexborNode) -> Leave:
        kind = (node.attrs.get("type") or "").lower() or None
        if kind in ("checkbox", "radio"):
            self._runs.append(f" {inline.check_box('checked' in node.attrs)} ")
        elif kind in _TYPED:
            self._runs.append(f" {node.attrs.get('value') or ''} ")
        return None

    def _select(self, node: LexborNode) -> Leave:
        self._is_first_option = True
        return self._spaced(node)

    def _option(self, node: LexborNode) -> Leave:
        """Keep the option that a closed list shows, which is the chosen or first one, on its label's line."""
        is_first, self._is_first_option = self._is_first_option, False
        return None if is_first else self._line(node)

    def _ruby(self, node: LexborNode) -> Leave:
        """Move its reading behind the word, which it would otherwise split."""
        readings = node.css("rt")
        text = "".join(each.text() for each in readings)
        for each in reversed(readings):
            each.decompose()
        return lambda: self._runs.append(f" {text} ")

    # ---- Definition lists ----

    def _list(self, node: LexborNode) -> Leave:
        self._end_paragraph()
        self._lists.append(defines := _defines_terms(node))

        def leave() -> None:
            self._end_paragraph()
            self._lists.pop()
            if defines:
                self._blocks.append(Heading("", level=self._term_level))

        return leave

    @property
    def _term_level(self) -> int:
        return TERM_LEVEL + min(self._definitions, 2)

    def _term(self, node: LexborNode) -> Leave:
        if not (self._lists and self._lists[-1]):
            return self._line(node)

        def add(runs: list[Run]) -> None:
            last = self._blocks[-1] if self._blocks else None
            self._add_heading(self._term_level, runs)
            new = self._blocks[-1] if self._blocks else None
            # Several terms in a row share one definition.
            is_synonym = isinstance(last, Heading) and last.title and last.level == self._term_level
            if is_synonym and isinstance(last, Heading) and isinstance(new, Heading) and new is not last:
                last.text, last.title = f"{last.text}, {new.text}", f"{last.title}, {new.title}"
                self._blocks.pop()

        return self._gathered(add)

    def _definition(self, _: LexborNode) -> Leave:
        self._end_paragraph()
        self._definitions += 1

        def leave() -> None:
            self._end_paragraph()
            self._definitions -= 1

        return leave

    # ---- Tables ----

    def _table(self, node: LexborNode) -> Leave:
        self._end_paragraph()
        self._tables.append(_OpenTable(_has_header(node)))

        def leave() -> None:
            self._end_paragraph()
            self._blocks += self._finished(self._tables.pop())

        return leave

    def _caption(self, _: LexborNode) -> Leave:
        def keep(runs: list[Run]) -> None:
            self._tables[-1].caption = inline.text(runs)

        return self._gathered(keep) if self._tables else None

    def _cell(self, node: LexborNode) -> Leave:
        self._end_paragraph()
        self._cells.append((node, len(self._blocks)))
        return self._end_paragraph

    def _row(self, node: LexborNode) -> Leave:
        outer, self._cells = self._cells, []

        def leave() -> None:
            cells, self._cells = self._cells, outer
            if cells and self._tables and not self._flat:
                self._end_row(self._tables[-1], node, cells)

        return leave

    def _end_row(self, own: _OpenTable, row: LexborNode, cells: list[tuple[LexborNode, int]]) -> None:
        first = cells[0][1]
        if self._lays_out(own, len(cells), first):  # its blocks stay as they are, below the rows so far
            self._blocks[first:first] = self._finished(own)
            own.rows, own.about, own.header_rows, own.caption = [], [], 0, ""
            return
        ends = [*(start for _, start in cells[1:]), len(self._blocks)]
        contents = [
            builder.flattened(self._blocks[start:end]) for (_, start), end in zip(cells, ends, strict=True)
        ]
        del self._blocks[first:]
        is_of_names = all(
            node.tag == "th" or not text for (node, _), (text, _) in zip(cells, contents, strict=True)
        )
        is_in_head = row.parent is not None and row.parent.tag == "thead"
        own.header_rows += own.header_rows == len(own.rows) and (is_in_head or is_of_names)
        own.rows.append(
            [
                Cell(text, _count(node, "colspan"), _count(node, "rowspan"))
                for (node, _), (text, _) in zip(cells, contents, strict=True)
            ]
        )
        is_bold = len(own.rows) == 1 and all(_is_bold(node) for node, _ in cells)
        is_hidden = any(it is not None and it.mem_id in self.hidden for it in (row, row.parent))
        asides = [it for _, following in contents for it in following]
        own.about.append(Row([], is_of_names or is_bold, is_hidden, asides))

    def _lays_out(self, own: _OpenTable, cells: int, first: int) -> bool:
        """Whether the row whose blocks start here only arranges the page."""
        if self._quoted:
            return cells < 2
        if not own.has_header and cells < 2 and (not own.rows or len(self._blocks) > first + 1):
            return True
        kinds = Heading if own.has_header else (Heading, Table, Code)
        return any(
            isinstance(block, kinds) and not (isinstance(block, Heading) and block.level >= TERM_LEVEL)
            for block in self._blocks[first:]
        )

    def _finished(self, own: _OpenTable) -> list[Block]:
        texts, merges = table.placed(own.rows)
        for row, cells in zip(own.about, texts, strict=True):
            row.cells = cells
        if self._quoted:  # its lines bear the marks of the quotation, and are nobody's table here
            return [Paragraph("\n".join(" ".join(row.cells) for row in own.about))] * bool(own.about)
        header_rows = own.header_rows if 0 < own.header_rows < len(own.rows) else None
        return [Table(own.about, header_rows, own.caption, merges)] if own.about or own.caption else []


def _unhidden(block: Block) -> Sequence[Block]:
    """Return a block of a hidden element. A heading there must not head the visible text below."""
    if isinstance(block, Aside):
        return block.blocks
    return [Paragraph(block.text)] * bool(block.text) if isinstance(block, Heading) else [block]


def _on_one_line(run: Run) -> Run:
    """Return the run with spaces for the line breaks of its source."""
    if isinstance(run, str):
        return run.replace("\n", " ")
    return Struck(run.text.replace("\n", " ")) if isinstance(run, Struck) else run


def _defines_terms(node: LexborNode) -> bool:
    """Whether a definition list explains its terms, and is no table of contents or list of values."""
    items = [item for child in node.iter() for item in (child.iter() if child.tag == "div" else [child])]
    definitions = [item for item in items if item.tag == "dd" and not _only_lists(item)]
    return bool(definitions) and sum(len(it.text().split()) for it in definitions) >= _DEFINING * len(
        definitions
    )


def _only_lists(definition: LexborNode) -> bool:
    return {child.tag for child in definition.iter()} == {"dl"} and not definition.text(deep=False).strip()


def _has_header(node: LexborNode) -> bool:
    groups = [group for group in node.iter() if group.tag in ("thead", "tbody")]
    first_row = next(groups[0].iter(), None) if groups else None
    return first_row is not None and (
        groups[0].tag == "thead" or any(it.tag == "th" for it in first_row.iter())
    )


def _is_bold(cell: LexborNode) -> bool:
    text = cell.text(strip=True)
    return not text or ((bold := cell.css_first("b, strong")) is not None and bold.text(strip=True) == text)


def _count(cell: LexborNode, attribute: str) -> int:
    written = _WHOLE.match(cell.attrs.get(attribute) or "")
    return int(written[0]) if written else 1
