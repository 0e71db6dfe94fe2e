"""Folding: identical files become one hit, and a conversation's further messages go under its best."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice

import apsw
from pyroaring import BitMap

from mcp_fts.search.rank.ranking import Ranked
from mcp_fts.store.bitmaps import parse_ids, to_bitmap
from mcp_fts.store.queries import id_array, load

_SQL = load("search")
_AT_ONCE = 16  # a first page, and no more than have been rescored
_MOST_WITH_ROOM = 3  # hits of one conversation, on a page that the others leave room on

# Gives documents in order. It may pass over those in its argument, which grows meanwhile.
Order = Callable[[BitMap], Iterator[Ranked]]


class Folding:
    """Folds the matches of one search. `set_back` are the drafts, spam and trash among them."""

    def __init__(self, connection: apsw.Connection, matches: BitMap, set_back: BitMap) -> None:
        self._connection = connection
        self._matches = matches
        self._set_back = set_back

    def copies(self, order: Order) -> Iterator[Ranked]:
        """Yield the documents, each with its identical copies."""
        return self._fold(order, None)

    def conversations(self, order: Order, page_size: int) -> Iterator[Ranked]:
        """Yield the documents with their copies, and conversations folded as far as they crowd out others.

        The best match is often a question, so its answers are not hidden where that makes room for nothing.
        """
        if len(self._matches) <= page_size:
            return self.copies(order)
        folded = self._fold(order, 1)
        first = list(islice(folded, page_size))
        if len(first) == page_size or not any(it.folded for it in first):
            return chain(first, folded)
        unfolded = list(islice(self.copies(order), page_size + 1))
        if len(first) == 1 or len(unfolded) <= page_size:
            return self.copies(order)
        most = max(
            count
            for count in range(1, _MOST_WITH_ROOM + 1)
            if sum(min(count, 1 + len(it.folded)) for it in first) <= page_size
        )
        page = list(self._fold(order, most))
        shown = BitMap(document for it in page for document in (it.document, *it.copies))
        return (replace(it, folded=tuple(BitMap(it.folded) - shown)) for it in page)

    def _fold(self, order: Order, most: int | None) -> Iterator[Ranked]:
        """Yield up to `most` hits of each conversation. Its first has all its other matches as `folded`."""
        done = BitMap()
        hits: Counter[int] = Counter()  # by a conversation's lowest id
        ranked = (it for it in order(done) if it.document not in done)
        while len(done) < len(self._matches) and (batch := list(islice(ranked, _AT_ONCE))):
            copies = self._copies(batch)
            for it in batch:
                own = copies[it.document]
                if it.document in done or self._yields_to_a_copy(it.document, own):
                    continue
                done.update([it.document, *own])
                further: tuple[int, ...] = ()
                if most and (conversation := self._conversation(it.document)):
                    hits[key := conversation.min()] += 1
                    if hits[key] == 1:
                        further = tuple(conversation - done)
                    if hits[key] == most:
                        done |= conversation
                yield replace(it, copies=tuple(own), folded=further) if own or further else it

    def _yields_to_a_copy(self, document: int, copies: list[int]) -> bool:
        """Whether a mail that lies in the trash, say, also lies in the inbox."""
        return document in self._set_back and any(copy not in self._set_back for copy in copies)

    def _copies(self, batch: list[Ranked]) -> defaultdict[int, list[int]]:
        copies = defaultdict(list)
        ids = id_array(it.document for it in batch)
        for document, copy in self._connection.execute(_SQL["copies"], (ids,)):
            if copy in self._matches:
                copies[document].append(copy)
        return copies

    def _conversation(self, document: int) -> BitMap:
        """Return the matches in a mail's conversation. A draft is not counted among those that were sent."""
        if not (ids := self._connection.execute(_SQL["conversation"], (document,)).get):
            return BitMap()
        found = to_bitmap(parse_ids(ids)) & self._matches
        return found & self._set_back if document in self._set_back else found - self._set_back
