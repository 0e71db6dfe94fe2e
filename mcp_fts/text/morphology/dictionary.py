"""simplemma's German and English dictionaries, as tries in the user's cache folder.

Unpacking them takes seconds and 300 MB. That is done once on a computer; a trie then loads at once.
simplemma's own cache has neither a lock nor a checksum, and a damaged trie crashes the process.
"""

import gzip
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

import platformdirs

# Gives the lemma of a word form, or None. Letter case matters: Reisen is Reise, reisen is not.
Dictionary = Callable[[str], str | None]

_BUILD_SECONDS = 30  # to wait for another process that is building one


@cache
def dictionary(language: str) -> Dictionary:
    import simplemma
    from marisa_trie import BytesTrie

    # Not under the program's own name, which on Windows is the home folder of release 0.1.0.
    folder = platformdirs.user_cache_path("mcp-fts-dictionaries", False)
    file = folder / f"{language}-{simplemma.__version__}.marisa.gz"
    lemmas = BytesTrie().frombytes(_read(file) or _built(language, file)).get

    def lemma(word: str) -> str | None:
        found: list[bytes] | None = lemmas(word)
        return found[0].decode() if found else None

    return lemma


def _read(file: Path) -> bytes | None:
    try:
        return gzip.decompress(file.read_bytes())
    except (OSError, EOFError, zlib.error):
        return None


def _built(language: str, file: Path) -> bytes:
    """Where the folder cannot be written, each process builds its own."""
    from filelock import FileLock
    from marisa_trie import BytesTrie
    from simplemma.strategies import DefaultDictionaryFactory

    with ExitStack() as turn:
        with suppress(OSError):
            turn.enter_context(FileLock(file.with_suffix(".lock"), _BUILD_SECONDS))
        if not (trie := _read(file)):
            entries = DefaultDictionaryFactory().get_dictionary(language).items()
            trie = bytes(BytesTrie((form, lemma.encode()) for form, lemma in entries).tobytes())
            with suppress(OSError):
                file.write_bytes(gzip.compress(trie, compresslevel=0))  # only for its checksum
        return trie
