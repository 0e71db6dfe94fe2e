"""Why one document ranks where it does, or not at all, and which change would bring it in."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import apsw
from pyroaring import BitMap
from rapidfuzz import process
from rapidfuzz.distance import OSA

from mcp_fts.catalog.excerpt import document_info, excerpt
from mcp_fts.config import Settings
from mcp_fts.crawl.disk import paths, walk
from mcp_fts.errors import InvalidRequest
from mcp_fts.model.filter_fields import DATE_FIELDS, FACET_FIELDS, MAIL_FIELDS
from mcp_fts.model.research_profile import Explanation, Remedy
from mcp_fts.model.search import SearchRequest
from mcp_fts.query.filters import conditions
from mcp_fts.query.printer import to_text
from mcp_fts.query.tree import FieldTest, Group, Leaf, Node, Or, Phrase, Word
from mcp_fts.research import results, similar
from mcp_fts.research.advice import filter_text, loosened, shown
from mcp_fts.search.cited.ranker import CitationRanker
from mcp_fts.search.hybrid.ranker import HybridRanker
from mcp_fts.search.match import facets
from mcp_fts.search.rank.ranking import FIRST_PASS_PART
from mcp_fts.search.searcher import Search, without_passages
from mcp_fts.store import queries
from mcp_fts.text.normalise import spelled, visible
from mcp_fts.text.tokens import tokens
from mcp_fts.text.wording import day, some

_SQL = queries.load("research")
_NAMED = 8  # clauses or words
_METADATA = ("file_name", "title", "subject", "keywords")
_SHORTEST_RESPELT = 4


class Explainer:
    """Asks the search's own matcher and ranking about the document, and so cannot disagree with them."""

    def __init__(
        self, connection: apsw.Connection, settings: Settings, search: Search, document: int
    ) -> None:
        self._connection = connection
        self._settings = settings
        self._search = search
        self._id = document
        self._info = document_info(connection, [document])[document]
        self._strict = not (search.plan.by_relevance or search.keyword_matches.partial)

    def explain(self) -> Explanation:
        matches, first_page = self._search.matches, self._search.result
        first = next((hit for hit in first_page.hits[:1] if hit.document.id != self._id), None)
        if self._id in matches.counted:
            return replace(self._ranked(), first=first)
        reasons = [*self._obstacles(), *self._cautions()]
        for rank, hit in enumerate(first_page.hits if self._id in matches.fillers else (), 1):
            if hit.document.id == self._id or self._info.name in hit.copies:
                reasons.append("As a partial match it is only named on the first page, and is not counted.")
                found = Explanation("partial", reasons, self._info, rank, hit.score, hit.score_parts, first)
                return replace(found, remedy=self._remedy())
        if self._id in matches.fillers:
            reasons.append("It is a partial match, and the first page has no room left for it.")
        return Explanation("not matched", reasons, self._info, remedy=self._remedy())

    def _ranked(self) -> Explanation:
        search, size = self._search, self._search.request.page_size
        listed = enumerate(search.all_listed(), 1)
        rank, it = next((n, it) for n, it in listed if self._id in (it.document, *it.copies, *it.folded))
        reasons = [f"It is on page {(rank - 1) // size + 1}, at {size} to a page."] if rank > size else []
        if it.document != self._id:
            other = document_info(self._connection, [it.document])[it.document]
            if self._id in it.copies:
                reasons.append(f"It is folded into the hit of an identical file, {other.path}.")
            else:
                reasons.append(f"It is folded under the best match of its conversation, {other.name}.")
        if self._id in search.ranker.set_back:
            reasons.append("Drafts, spam and trash rank after all other documents, and it is one of them.")
        wanted = [leaf for leaf, term in search.plan.terms.items() if term.weight]
        for verb, holds in (("has", True), ("lacks", False)):
            if leaves := [shown(leaf) for leaf in wanted if self._meets(leaf, strict=True) == holds]:
                reasons.append(f"It {verb} {some(leaves, _NAMED)}.")
        if self._id not in search.keyword_matches.counted:
            reasons.append("It is found by its meaning, and not by its words.")
        if FIRST_PASS_PART in it.parts:
            reasons.append(
                "It is not among the best that are rescored, so its score is that of the first pass."
            )
        parts = {name: value for name, value in it.parts.items() if value}
        return Explanation("ranked", [*reasons, *self._cautions()], self._info, rank, it.score, parts)

    # ---- What stands in its way ----

    def _obstacles(self) -> Iterator[str]:
        if self._id not in self._search.matches.unfiltered:
            yield from list(dict.fromkeys(self._failures(self._search.plan.root)))[:_NAMED]
            ranker = self._search.ranker
            ranker = ranker.inner if isinstance(ranker, CitationRanker) else ranker
            if isinstance(ranker, HybridRanker) and self._id not in ranker.semantic.similar:
                unseen = self._id in ranker.semantic.unembedded
                yield "It is not embedded yet." if unseen else "It is not similar enough in meaning."
        for condition in self._search.filters:
            if not self._search.matcher.filtered(condition, BitMap([self._id])):
                yield f"The filter {filter_text(condition)} excludes it{self._actual(condition.field)}."

    def _meets(self, node: Node, *, strict: bool | None = None) -> bool:
        return self._id in self._search.matcher.documents(
            node, strict=self._strict if strict is None else strict
        )

    def _failures(self, node: Node) -> Iterator[str]:
        if self._meets(node):
            return
        if isinstance(node, Group):
            enough = not self._strict and any(map(self._meets, node.keywords))
            for child in node.required + (() if enough else node.keywords):
                yield from self._failures(child)
            for child in node.excluded:
                if self._meets(child, strict=True):
                    yield f"The clause NOT {shown(child)} excludes it{self._value_for(child)}."
        elif isinstance(node, Or):
            yield f"It meets none of {shown(node)}{self._value_for(node.children[0])}."
        elif isinstance(node, FieldTest):
            yield f"The clause {shown(node)} excludes it{self._value_for(node)}."
        else:
            yield f"It lacks {shown(node)}{self._value_for(node)}."

    def _value_for(self, node: Node) -> str:
        if isinstance(node, FieldTest):
            return self._actual(node.filter.field)
        return self._actual(node.field) if isinstance(node, Leaf) and node.field else ""

    def _actual(self, field: str) -> str:
        value: object
        if (custom := field in self._search.matcher.custom_fields) or field in FACET_FIELDS:
            found = facets.values(self._connection, field, BitMap([self._id]), custom=custom)
            value = ", ".join(each.value for each in found[:_NAMED])
        elif field == "date":
            value = f"{self._info.date} (source: {self._info.date_source})"
        elif field in _METADATA:
            value = visible(
                self._connection.execute(_SQL["metadata"], (self._id,)).get[_METADATA.index(field)]
            )
        elif field in DATE_FIELDS:
            value = (seconds := getattr(self._info, field)) and day(seconds)
        elif field in ("content", "heading", *MAIL_FIELDS):
            return ""
        else:
            info = self._info
            value = {"file_path": info.path, "file_size": f"{info.file_size:,} bytes"}.get(
                field, info.content_hash
            )
        return f": its {field} is {value!s:.300}" if value else f": it has no {field}"

    def _cautions(self) -> Iterator[str]:
        """Why the index may lack text that the file has."""
        info = self._info
        if info.unread:
            start = excerpt(self._connection, path=info.path, member=info.member, limit=1)
            for gap in start.gaps[:_NAMED]:
                yield f"Unread{f' ({gap.part})' if gap.part else ''}: {gap.reason}. {gap.detail}"
        elif not info.length:
            yield "No text was found in it, so only its name can match."
        if info.stale:
            yield f"The index has its last readable text. {info.stale}"
        elif info.offline:
            yield "Its folder is offline; the index has the text as it last was."
        elif self._seems_changed():
            yield "The file has changed or gone since it was indexed. Reindex it."

    def _seems_changed(self) -> bool:
        path, size, modified_ns, _ = self._connection.execute(_SQL["file_state"], (self._id,)).get
        try:
            return walk.state(paths.on_disk(path))[:2] != (size, modified_ns)
        except OSError:
            return True

    # ---- What would bring it in ----

    def _remedy(self) -> Remedy | None:
        for changes, request in self._changes():
            try:
                ranks = results.ranks(without_passages(self._connection, request, self._settings))
            except InvalidRequest:  # the changed query is past a limit
                continue
            if self._id in ranks:
                query = None if request.query == self._search.request.query else request.query
                return Remedy(changes, query, ranks[self._id], len(ranks))
        return None

    def _changes(self) -> Iterator[tuple[list[str], SearchRequest]]:
        """Searches to try, the least changed first."""
        search, custom = self._search, self._search.matcher.custom_fields
        failing = [each for each in search.filters if not search.matcher.filtered(each, BitMap([self._id]))]
        fields = {each.field for each in failing}
        kept = tuple(
            given
            for given in search.request.filters
            for condition in conditions([given], custom)
            if condition.field not in fields or search.matcher.filtered(condition, BitMap([self._id]))
        )
        request = replace(search.request, filters=kept)
        changes = [f"drop the filter {filter_text(each)}" for each in failing]
        if changes:
            yield changes, request
        if request.mode == "semantic":
            request, changes = replace(request, mode="hybrid"), [*changes, "set `mode` to hybrid"]
            yield changes, request
        if request.exact:
            yield [*changes, "turn `exact` off"], replace(request, exact=False)
        for respell in (True, False):
            root = self._mended(search.plan.root, respell)
            if root.required or root.keywords:
                yield changes, replace(request, query=to_text(root))
        if own := self._top_words:
            root = Group(keywords=tuple(map(Word, own)))
            yield (
                [*changes, "give up this query, of which it meets nothing,"],
                replace(request, query=to_text(root)),
            )

    def _mended(self, group: Group, respell: bool) -> Group:
        """Without the clauses that the document fails, or with what it has in their place."""

        def mend(node: Node) -> list[Node]:
            if self._meets(node, strict=True):
                return [node]
            if isinstance(node, Group):
                inner = self._mended(node, respell)
                return [inner] if inner.required or inner.keywords else []
            if respell and isinstance(node, Phrase):
                return [loosened(node)]
            if respell and isinstance(node, Word) and (own := self._own_word(node.text.lower())):
                return [replace(node, text=own)]
            return []

        return Group(
            tuple(mended for node in group.required for mended in mend(node)),
            tuple(mended for node in group.keywords for mended in mend(node)),
            tuple(node for node in group.excluded if not self._meets(node, strict=True)),
        )

    def _own_word(self, word: str) -> str | None:
        """The document's word that is spelt nearly so, or else the shortest that contains it."""
        if len(word) < _SHORTEST_RESPELT or not word.isalpha() or len(self._search.plan.terms) > 4 * _NAMED:
            return None
        near = process.extractOne(word, self._words, scorer=OSA.distance, score_cutoff=1 + (len(word) > 6))
        own = (
            near[0] if near else min((other for other in self._words if word in other), key=len, default=None)
        )
        return own and spelled(own)

    @cached_property
    def _words(self) -> list[str]:
        rows = self._connection.execute(_SQL["text"], (self._id,))
        return sorted({word for (text,) in rows for word in tokens(text)})

    @cached_property
    def _top_words(self) -> list[str]:
        top_terms = similar.top_terms(self._connection, self._id, shared=False)
        return [term.word for term in top_terms[:2]] or [
            spelled(word) for word in tokens(self._info.title)[:3]
        ]
