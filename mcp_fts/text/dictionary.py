"""simplemma's German and English dictionaries, loaded on first use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from threading import Lock

_loading = Lock()


@dataclass(frozen=True)
class Dictionaries:
    """Each gives the lemma of a word form, or None. Letter case matters: Reisen is Reise, reisen is not."""

    german: Callable[[str], str | None]
    english: Callable[[str], str | None]


def dictionaries(*, large: bool = False) -> Dictionaries:
    """The large ones give the same answers many times as fast, but cost 120 MB and a second more to load."""
    with _loading:
        return _load(large)


@cache
def _load(large: bool) -> Dictionaries:
    from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY, LOW_MEMORY_DICTIONARY_FACTORY

    factory = DEFAULT_DICTIONARY_FACTORY if large else LOW_MEMORY_DICTIONARY_FACTORY
    return Dictionaries(factory.get_dictionary("de").get, factory.get_dictionary("en").get)
