"""Defined terms are places to cite, and a document's title is its own."""

import pytest

from tests.extract.samples import read, text

WORDS = "sets how much memory one step may use"
RST = f"""Guide
=====

.. module:: shop.cart

.. class:: Cart(owner)

   A cart.

   .. method:: add(item)
   .. method:: put(item)

      Adds an item::

         if item
            then add it now

Back in the guide.

max_size - INTEGER
\t{WORDS}
min_size
\t{WORDS}

-a, --all  {WORDS}

=====  =====
size   {WORDS}
       and more
=====  =====
"""


def places(document):
    return [
        (section.heading, section.text.split()[-1]) for section in document.sections if section.text.strip()
    ]


def test_restructured_text(docs):
    document = read(docs, "a.rst", RST)
    assert text(document) == RST
    assert [(section.heading[1:], section.line) for section in document.sections] == [
        ((), 1),
        (("shop.cart.Cart",), 6),
        (("shop.cart.Cart", "shop.cart.Cart.add, shop.cart.Cart.put"), 10),
        ((), 18),
        (("max_size - INTEGER",), 20),
        (("min_size",), 22),
        (("-a, --all",), 25),
        ((), 27),
        (("size",), 28),
        ((), 30),
    ]


def test_html(docs):
    inner = f"<dl><dt>low<dd>{WORDS} slowly</dl>"
    terms = f"<dt>-m<dt>--memory ¶<dd>{WORDS} {inner} by default</dd><dt>-q<dd>Quiet."
    page = f"<h1>Options</h1><dl>{terms}</dl>Done"
    assert places(read(docs, "a.html", page)) == [
        (("Options",), "Options"),
        (("Options", "-m, --memory"), "use"),
        (("Options", "-m, --memory", "low"), "slowly"),
        (("Options", "-m, --memory"), "default"),
        (("Options", "-q"), "Quiet."),
        (("Options",), "Done"),
    ]


@pytest.mark.parametrize(
    "body",
    [
        "<dl><dt>Datum<dd>01.03.2024<dt>Betrag<dd>12,50 EUR</dl>",
        "<dl><dt>1. Start<dd><dl><dt>1.1 A first section with many words<dt>1.2 And a second</dl></dl>",
        f"<table><tr><th>Datum<th>Zweck<tr><td>01.03.2024<td>{WORDS}</table>",
    ],
)
def test_labelled_values_contents_and_data_define_nothing(docs, body):
    assert [section.heading for section in read(docs, "a.html", body).sections] == [()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", f"Intro\n\n`max_size`\n: {WORDS}\n\nDone\n"),
        ("a.md", f"Intro\n\n| Name | Meaning |\n|---|---|\n| `max_size` | {WORDS} |\n\nDone\n"),
        ("a.md", f"Intro\n\n```{{py:function}} max_size(n)\n{WORDS}\n```\n\nDone\n"),
        ("a.html", f"<table><tr><th>Option<th>Meaning<tr><td>max_size<td>{WORDS}</table><p>Done"),
    ],
)
def test_a_definition_ends_where_the_text_goes_on(docs, name, content):
    before, definition, after = read(docs, name, content).sections
    assert (before.heading, definition.heading, after.heading) == ((), ("max_size",), ())
    assert WORDS in definition.text
    assert after.text.strip() == "Done"


@pytest.mark.parametrize(
    ("content", "title"),
    [
        ("# Rent\n\nText\n\n# Other", "Rent"),
        ("![logo](a.png)\n\n# Rent\n\n## Part", "Rent"),
        ("## Rent\n\nText\n\n### Part", "Rent"),
        ("A draft.\n\n# Rent\n\n## Part", "Rent"),
        ("Some text.\n\n### Changing the title\n\nMore.", ""),
        ("## Monday\n\nText\n\n## Tuesday", ""),
    ],
)
def test_a_subheading_is_no_title(docs, content, title):
    assert read(docs, "a.md", content).title == title


def test_a_page_of_links_is_navigation(docs):
    links = "".join(f'<li><a href="{n}.html">Chapter number {n}</a>' for n in range(12))
    assert read(docs, "a.html", links).sections[0].navigation
    assert not read(docs, "b.html", f"<p>{WORDS * 20}</p>{links}").sections[0].navigation
