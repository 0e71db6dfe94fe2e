"""simplemma's German and English dictionaries, as tries in the user's cache folder.

Unpacking them takes seconds and over 100 MB. That is done once on a computer; a trie then loads at once.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache

import platformdirs

# Gives the lemma of a word form, or None. Letter case matters: Reisen is Reise, reisen is not.
Dictionary = Callable[[str], str | None]

_BUILD_SECONDS = 30  # to wait for another process that is building one


@cache
def dictionary(language: str) -> Dictionary:
    import simplemma
    from filelock import FileLock
    from simplemma.strategies import TrieDictionaryFactory

    folder = platformdirs.user_cache_path("mcp-fts", False) / f"simplemma-{simplemma.__version__}"
    with ExitStack() as turn:
        # simplemma would read a file that is half written. Where it can write none, it builds in memory.
        with suppress(OSError):
            turn.enter_context(FileLock(folder / f"{language}.lock", _BUILD_SECONDS))
        return TrieDictionaryFactory(disk_cache_dir=str(folder)).get_dictionary(language).get
