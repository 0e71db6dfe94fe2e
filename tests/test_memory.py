import psutil

from mcp_fts import memory


def test_a_heap_that_cannot_be_trimmed_costs_no_reply(monkeypatch):
    tried = []

    def refuse():
        tried.append(True)
        raise OSError(122, "originated from HeapCompact")

    monkeypatch.setattr(psutil, "heap_trim", refuse, raising=False)
    monkeypatch.setattr(memory, "_LONG_SECONDS", -1)
    with memory.given_back():
        pass
    assert tried
