"""A bank's own formats read as rows."""

from datetime import date

import pytest

from tests.document.written import rows
from tests.extract.samples import read, text

MT940 = """:20:STARTUMS
:25:37040044/532013000
:28C:1/1
:60F:C231229EUR100,
:61:2401021229DR12,5NMSCNONREF
:86:105?00LASTSCHRIFT?20SVWZ+Abschlag Strom und Fer?21nwärme?32Stadtwerke
:61:240103RC1,00NMSCNONREF
:86:Storno
:61:kaputt
:62F:C240103EUR86,50
-
"""
CAMT = """<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt><Stmt>
<Acct><Id><IBAN>DE89370400440532013000</IBAN></Id></Acct>
<Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt Ccy="EUR">2.5</Amt><CdtDbtInd>DBIT</CdtDbtInd>
<Dt><Dt>2024-01-03</Dt></Dt></Bal>
<Ntry><Amt Ccy="EUR">12.5</Amt><CdtDbtInd>DBIT</CdtDbtInd><BookgDt><Dt>2024-01-02</Dt></BookgDt>
<NtryDtls><TxDtls><Amt Ccy="EUR">12.5</Amt><RltdPties><Cdtr><Pty><Nm>Stadtwerke</Nm></Pty></Cdtr></RltdPties>
<RmtInf><Ustrd>Abschlag</Ustrd></RmtInf></TxDtls></NtryDtls></Ntry></Stmt></BkToCstmrStmt></Document>"""


def cells(document):
    return [[cell.strip() for cell in row.split("|")] for row, _ in rows(document.sections)]


@pytest.mark.parametrize("name", ["umsatz.sta", "umsatz.txt", "umsatz.mt940"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_mt940(docs, name, ending):
    document = read(docs, name, MT940.replace("\n", ending))
    purpose = "SVWZ+Abschlag Strom und Fernwärme"
    assert cells(document) == [
        ["2023-12-29", "", "", "Anfangssaldo", "", "100.00", "EUR"],
        ["2023-12-29", "2024-01-02", "Stadtwerke", purpose, "LASTSCHRIFT", "-12.50", "EUR"],
        ["2024-01-03", "2024-01-03", "", "Storno", "", "-1.00", "EUR"],
        ["", "", "", "", "kaputt", "", "EUR"],
        ["2024-01-03", "", "", "Endsaldo", "", "86.50", "EUR"],
    ]
    assert document.issued == date(2024, 1, 3)


def test_camt(docs):
    assert cells(read(docs, "auszug.xml", CAMT)) == [
        ["2024-01-02", "", "Stadtwerke", "Abschlag", "", "-12.50", "EUR"],
        ["2024-01-03", "", "", "Endsaldo", "", "-2.50", "EUR"],
    ]


def test_a_camt_file_that_breaks_off_is_read_as_text(docs):
    assert "Stadtwerke" in text(read(docs, "auszug.xml", CAMT[:-60]))


def test_decimal_commas_do_not_pass_for_the_separator(docs):
    content = "Stand;10,00\nAlt;5,00\n\nTag;Text;Betrag\n01.03.2024;Markt;-1,00\n02.03.2024;Kino;-2,00\n"
    assert cells(read(docs, "konto.csv", content))[-1] == ["02.03.2024", "Kino", "-2,00"]
