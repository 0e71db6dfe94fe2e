"""simplemma's German and English dictionaries, each loaded on first use."""

from collections.abc import Callable
from threading import Lock

# Gives the lemma of a word form, or None. Letter case matters: Reisen is Reise, reisen is not.
Dictionary = Callable[[str], str | None]

_loading = Lock()
_loaded: dict[tuple[str, bool], Dictionary] = {}


def dictionary(language: str, *, large: bool = False) -> Dictionary:
    """A large one gives the same answers many times as fast, but costs 100 MB. If loaded, it serves all."""
    with _loading:
        key = language, large or (language, True) in _loaded
        if key not in _loaded:
            from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY, LOW_MEMORY_DICTIONARY_FACTORY

            factory = DEFAULT_DICTIONARY_FACTORY if large else LOW_MEMORY_DICTIONARY_FACTORY
            _loaded[key] = factory.get_dictionary(language).get
        return _loaded[key]
