"""Files as a tree of folders, cut to a size."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from mcp_fts.catalog import paths
from mcp_fts.catalog.collections import CollectionFile
from mcp_fts.errors import NotFound
from mcp_fts.model.catalog import Tree, TreeEntry
from mcp_fts.store.tables import folders


@dataclass(slots=True)
class _Node:
    name: str
    path: str
    documents: int = 0
    files: int = 0
    children: dict[str, "_Node"] = field(default_factory=dict)
    shown: bool = False

    def ordered(self) -> list["_Node"]:
        return sorted(self.children.values(), key=lambda child: (not child.children, child.name.casefold()))


def draw(collection: str, files: Iterable[CollectionFile], below: str | None, limit: int) -> Tree:
    top = _grow(files)
    roots = _folders_at(top, below) if below else [_past_single_folders(root) for root in top.ordered()]
    if not roots:
        raise NotFound(f"The collection {collection} has no folder {below}. Leave it out to see its folders.")
    _choose(roots, limit)
    entries = list(_entries(roots, 0))
    omitted = sum(root.files for root in roots) - sum(not entry.is_folder for entry in entries)
    return Tree(collection, sum(root.documents for root in roots), entries, omitted)


def _grow(files: Iterable[CollectionFile]) -> _Node:
    top = _Node("", "")
    for folder, path, documents, _ in files:
        separator = folders.separator(folder)
        node, end = top, 0
        for name in [folder.rstrip(separator), *path[len(folder) :].lstrip(separator).split(separator)]:
            end += len(name) + 1
            if name not in node.children:
                node.children[name] = _Node(name, path[: end - 1])
            node = node.children[name]
            node.documents += documents
            node.files += 1
    return top


def _past_single_folders(node: _Node) -> _Node:
    while len(node.children) == 1 and (child := next(iter(node.children.values()))).children:
        node = child
    return node


def _folders_at(top: _Node, given: str) -> list[_Node]:
    """The folders whose path is, or ends in, the given one."""
    wanted = "/" + paths.comparable(os.path.expanduser(given.strip())).lstrip("/")
    found, waiting = [], deque(top.ordered())
    while waiting:
        node = waiting.popleft()
        if ("/" + paths.comparable(node.path)).endswith(wanted):
            found.append(node)
        else:
            waiting.extend(child for child in node.children.values() if child.children)
    return found


def _choose(roots: list[_Node], limit: int) -> None:
    """Level by level, and in a level from each folder in turn, so that no large one hides the others."""
    level = [roots]
    while level and limit:
        turns = sorted(((n, node) for nodes in level for n, node in enumerate(nodes)), key=lambda t: t[0])
        chosen = [node for _, node in turns[:limit]]
        for node in chosen:
            node.shown = True
        limit -= len(chosen)
        level = [node.ordered()[:limit] for node in chosen if node.children]


def _entries(nodes: list[_Node], depth: int) -> Iterator[TreeEntry]:
    for node in nodes:
        if node.shown:
            omitted = sum(not child.shown for child in node.children.values())
            name = node.name if depth else node.path
            yield TreeEntry(name, node.path, depth, bool(node.children), node.documents, omitted)
            yield from _entries(node.ordered(), depth + 1)
