"""simplemma's German and English dictionaries, as tries in the user's cache folder.

Building them takes seconds and 300 MB. That is done once on a computer; a trie then loads at once.
simplemma's own cache has neither a lock nor a checksum, and a damaged trie crashes the process.
"""

import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import platformdirs

# Gives the lemma of a word form, or None. Letter case matters: Reisen is Reise, reisen is not.
Dictionary = Callable[[str], str | None]

LANGUAGES = ("de", "en")

_BUILD_SECONDS = 30  # to wait for another process that is building one
_BLOCK = 1 << 16  # bytes; after freeing a large buffer, malloc keeps more of all that a server frees
_WHOLE = 0x2144DF1C  # the CRC-32 of any bytes that end in their own


def are_cached() -> bool:
    return all(_is_whole(_file(language)) for language in LANGUAGES)


@cache
def dictionary(language: str) -> Dictionary:
    from marisa_trie import BytesTrie

    file = _file(language)
    lemmas = (BytesTrie().load(file) if _is_whole(file) else _built(language, file)).get

    def lemma(word: str) -> str | None:
        found: list[bytes] | None = lemmas(word)
        return found[0].decode() if found else None

    return lemma


def _file(language: str) -> Path:
    import simplemma

    # Not under the program's own name, which on Windows is the home folder of release 0.1.0.
    folder = platformdirs.user_cache_path("mcp-fts-dictionaries", False)
    return folder / f"{language}-{simplemma.__version__}.marisa"


def _is_whole(file: Path) -> bool:
    checksum = 0
    with suppress(OSError), file.open("rb") as stream:
        for block in iter(partial(stream.read, _BLOCK), b""):
            checksum = zlib.crc32(block, checksum)
    return checksum == _WHOLE


def _built(language: str, file: Path) -> Any:
    """Where the folder cannot be written, each process builds its own."""
    from filelock import FileLock
    from marisa_trie import BytesTrie
    from simplemma.strategies import DefaultDictionaryFactory

    with ExitStack() as turn:
        with suppress(OSError):
            turn.enter_context(FileLock(file.with_suffix(".lock"), _BUILD_SECONDS))
        if _is_whole(file):
            return BytesTrie().load(file)
        entries = DefaultDictionaryFactory().get_dictionary(language).items()
        trie = BytesTrie((form, lemma.encode()) for form, lemma in entries)
        data = trie.tobytes()
        with suppress(OSError):
            file.write_bytes(data + zlib.crc32(data).to_bytes(4, "little"))
        return trie
