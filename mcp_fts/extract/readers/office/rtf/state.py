"""What the parser of RTF keeps track of: its flows of text, its fields, and the state of each group."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from mcp_fts.document import inline
from mcp_fts.document.blocks import Block
from mcp_fts.document.inline import Run
from mcp_fts.extract.readers.office.marks import SIGNS
from mcp_fts.extract.readers.office.rtf.rows import RowDefinition
from mcp_fts.extract.readers.office.word.story import Story

_SYMBOL = re.compile("[\uf000-\uf0ff]")  # from a symbol font: a sign, or else a bullet


@dataclass
class Flow:
    """A flow of text: the body, or a note, header or property that interrupts it."""

    kind: str
    story: Story = field(default_factory=Story)
    row: RowDefinition = field(default_factory=RowDefinition)
    inner_row: RowDefinition = field(default_factory=RowDefinition)  # of a nested table
    # Of its open paragraph:
    pieces: list[Run] = field(default_factory=list)
    asides: list[Block] = field(default_factory=list)
    is_bold: bool = True
    is_lifted: bool = False  # its last piece of ordinary text

    def take(self) -> list[Run]:
        """Take the runs of the open paragraph."""
        runs: list[Run] = []
        for kind, alike in groupby(self.pieces, type):
            if kind is inline.Address:
                runs += alike
                continue
            # Characters beyond the first 65,536 arrive as two halves.
            halves = "".join([run if isinstance(run, str) else run[0] for run in alike])
            text = halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            text = _SYMBOL.sub(lambda sign: SIGNS.get(ord(sign[0]) & 0xFF, ""), text)
            runs.append(inline.run(text, is_struck=kind is inline.Struck))
        self.pieces = []
        return runs


@dataclass
class Field:
    start: int  # among its flow's pieces
    instruction: str = ""
    form: dict[str, int] = field(default_factory=dict)  # what a form's field says of itself, by word
    entries: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Group:
    """The state that a pair of braces saves and restores."""

    flow: Flow | None  # None where text is unseen
    table: str = ""
    font: int | None = None
    style: int = 0
    level: int | None = None
    depth: int = 0  # how many tables its paragraph is in
    is_deleted: bool = False
    is_bold: bool = False
    is_struck: bool = False
    is_raised: bool = False
    is_lifted: bool = False
    field: Field | None = None
    stand_ins: int = 1  # how many bytes follow each \uN, for programs that know no Unicode

    def reset_font(self) -> None:
        self.is_bold = self.is_struck = self.is_raised = self.is_lifted = False

    def reset_paragraph(self) -> None:
        self.depth, self.level, self.style = 0, None, 0
