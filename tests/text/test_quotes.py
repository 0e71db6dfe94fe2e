import pytest

from mcp_fts.text import quotes


def own(text):
    runs = list(quotes.split(text))
    assert "".join(run for run, _ in runs) == text
    return "".join(run for run, quoted in runs if not quoted).split()


@pytest.mark.parametrize(
    "quotation",
    [
        "> alt\n",
        "Am 02.08.2024 um 10:00 schrieb Einkauf <e@example.org>:\n> alt\n",
        "On Fri, Aug 2, 2024 at 10:00 AM Sales <\ns@example.org> wrote:\n\nalt\n",
        "-----Ursprüngliche Nachricht-----\nalt\n",
        "---------- Forwarded message ---------\nalt\n",
        "Von: Einkauf\nGesendet: Freitag\nAn: Verkauf\nBetreff: Preis\n\nalt\n",
        "Gesendet: Freitag\nVon: Einkauf\nAn: Verkauf\nBetreff: Preis\nalt\n",
    ],
)
def test_what_mail_programs_quote(quotation):
    assert own(f"neu\n\n{quotation}") == ["neu"]


def test_answers_between_quoted_lines_are_the_senders():
    assert own("Am 2.8.24 schrieb Einkauf:\n> eins?\n\nja\n\n> zwei?\nnein\n") == ["ja", "nein"]
    assert own("Am 5. Mai gern\nAm 2.8.24 schrieb Einkauf:\n[...]\n> Wann?\nja")[3::2] == ["gern", "ja"]


@pytest.mark.parametrize(
    "text", ["Von: Köln\nNach: Bonn\nDatum: Montag", "Am 3.5.2024 schrieb mir das Amt:\nNein.\nWas nun?"]
)
def test_own_words_that_look_alike(text):
    assert own(text) == text.split()
