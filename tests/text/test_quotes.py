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


@pytest.mark.parametrize("mark", "|:}")
def test_an_answer_below_other_marks_is_the_senders(mark):
    assert own(f"On 6 May 2024 at 10:00, Sales wrote:\n{mark} Which offer?\n\nThis one.\n") == [
        "This",
        "one.",
    ]


def test_a_table_is_no_quotation():
    assert own("Preise:\n| Holz | 5 |\n") == ["Preise:", "|", "Holz", "|", "5", "|"]


OUTLOOK = "Von: Einkauf\nGesendet: Freitag\nAn: Verkauf\nBetreff: Preis\n\n"
ASKED = "Hallo,\n\nWann?\n\nIst die Lieferung im Preis enthalten, ja oder nein?\n\nGruß\ne@example.org\n"


@pytest.mark.parametrize(
    ("quotation", "new"),
    [
        (ASKED, ""),
        (ASKED.replace("Preis ", "Preis\n").replace(".org", ".org<mailto:e@example.org>"), ""),
        (ASKED.replace("nein?", "nein?\nNein\n450 Euro extra"), "Nein 450 Euro extra"),
        (ASKED.replace("Wann?", "Wann? Montag."), "Wann? Montag."),
        (ASKED + "\nJa\n", "Ja"),
        (ASKED.replace("nein?", "nein?\nim Preis enthalten, ja\n👍"), "im Preis enthalten, ja 👍"),
        (ASKED.replace("Wann?", "Wann?\nIst"), "Ist"),
    ],
)
def test_only_what_an_earlier_mail_has_is_left_out(quotation, new):
    said = quotes.Said()
    said.add(ASKED)
    body = f"Siehe unten.\n\n{OUTLOOK}{quotation}"
    assert said.new_text(body).split() == f"Siehe unten. {new}".split()
    assert " ".join(said.typed_answers(body)) == new


def test_a_quotation_of_an_unknown_mail_stays_under_its_announcement():
    body = f"Zur Info.\n\n{OUTLOOK}{ASKED}"
    assert (quotes.Said().new_text(body), quotes.Said().typed_answers(body)) == (body, [])


def test_a_shared_greeting_does_not_make_a_forwarded_mail_the_senders():
    said = quotes.Said()
    said.add(ASKED)
    body = f"Zur Info.\n\n{OUTLOOK}Hallo,\nIch verlange Schadenersatz.\n"
    assert (said.new_text(body), said.typed_answers(body)) == (body, [])
