"""Where the terms of an invoice (EN 16931) stand in its two syntaxes, and what they are called.

A path names elements without their namespaces. Of several, parted by `|`, each is tried. Those of CII also
cover ZUGFeRD 1, whose names differ.
"""

from typing import NamedTuple


class Term(NamedTuple):
    german: str
    english: str
    cii: str
    ubl: str


_HEAD = "ExchangedDocument/{0}|HeaderExchangedDocument/{0}"
_AGREED = "*/ApplicableHeaderTradeAgreement/{0}|*/ApplicableSupplyChainTradeAgreement/{0}"
_DELIVERED = "*/ApplicableHeaderTradeDelivery/{0}|*/ApplicableSupplyChainTradeDelivery/{0}"
_SETTLED = "*/ApplicableHeaderTradeSettlement/{0}|*/ApplicableSupplyChainTradeSettlement/{0}"
_SUM = "|".join(f"*/*/SpecifiedTradeSettlement{it}MonetarySummation/{{0}}" for it in ("Header", ""))

KIND = Term("", "", _HEAD.format("TypeCode"), "InvoiceTypeCode|CreditNoteTypeCode")
CURRENCY = Term("", "", _SETTLED.format("InvoiceCurrencyCode"), "DocumentCurrencyCode")
NUMBER = Term("Rechnungsnummer", "Invoice number", _HEAD.format("ID"), "ID")
DATE = Term("Rechnungsdatum", "Invoice date", _HEAD.format("IssueDateTime"), "IssueDate")
SELLER = Term("Verkäufer", "Seller", _AGREED.format("SellerTradeParty"), "AccountingSupplierParty/Party")
NAME = Term("", "", "Name", "PartyLegalEntity/RegistrationName|PartyName/Name")
COUNTRY = Term("", "", "PostalTradeAddress/CountryID", "PostalAddress/Country/IdentificationCode")
NOTES = Term("Hinweis", "Note", _HEAD.format("IncludedNote/Content"), "Note")

# A term that has elements of its own is given as all their values.
OPENING = (
    NUMBER,
    DATE,
    Term(
        "Fällig am",
        "Due date",
        _SETTLED.format("SpecifiedTradePaymentTerms/DueDateDateTime"),
        "DueDate|PaymentMeans/PaymentDueDate",
    ),
    SELLER,
    Term("Käufer", "Buyer", _AGREED.format("BuyerTradeParty"), "AccountingCustomerParty/Party"),
    Term("Zahlungsempfänger", "Payee", _SETTLED.format("PayeeTradeParty"), "PayeeParty"),
    Term(
        "Käuferreferenz (Leitweg-ID)", "Buyer reference", _AGREED.format("BuyerReference"), "BuyerReference"
    ),
    Term("Bestellung", "Order", _AGREED.format("BuyerOrderReferencedDocument"), "OrderReference"),
    Term("Vertrag", "Contract", _AGREED.format("ContractReferencedDocument"), "ContractDocumentReference"),
    Term(
        "Zu Rechnung", "Preceding invoice", _SETTLED.format("InvoiceReferencedDocument"), "BillingReference"
    ),
    Term(
        "Lieferdatum",
        "Delivery date",
        _DELIVERED.format("ActualDeliverySupplyChainEvent"),
        "Delivery/ActualDeliveryDate",
    ),
    Term("Lieferung an", "Deliver to", _DELIVERED.format("ShipToTradeParty"), "Delivery/DeliveryLocation"),
    Term(
        "Abrechnungszeitraum", "Invoicing period", _SETTLED.format("BillingSpecifiedPeriod"), "InvoicePeriod"
    ),
)

ITEMS = Term("", "", "*/IncludedSupplyChainTradeLineItem", "InvoiceLine|CreditNoteLine")
COLUMNS = (
    Term("Position", "Line", "AssociatedDocumentLineDocument/LineID", "ID"),
    Term("Bezeichnung", "Item", "SpecifiedTradeProduct/Name", "Item/Name"),
    Term("Menge", "Quantity", "*/BilledQuantity", "InvoicedQuantity|CreditedQuantity"),
    Term("Einzelpreis", "Unit price", "*/NetPriceProductTradePrice/ChargeAmount", "Price/PriceAmount"),
    Term("Preis je", "Price per", "*/NetPriceProductTradePrice/BasisQuantity", "Price/BaseQuantity"),
    Term(
        "USt.",
        "VAT",
        "*/ApplicableTradeTax/RateApplicablePercent|*/ApplicableTradeTax/ApplicablePercent",
        "Item/ClassifiedTaxCategory/Percent",
    ),
    Term("Betrag netto", "Net amount", "*/*/LineTotalAmount", "LineExtensionAmount"),
)

_TOTAL = "LegalMonetaryTotal/"
CLOSING = (
    Term(
        "Summe der Positionen", "Sum of lines", _SUM.format("LineTotalAmount"), _TOTAL + "LineExtensionAmount"
    ),
    Term("Nachlässe", "Allowances", _SUM.format("AllowanceTotalAmount"), _TOTAL + "AllowanceTotalAmount"),
    Term("Zuschläge", "Charges", _SUM.format("ChargeTotalAmount"), _TOTAL + "ChargeTotalAmount"),
    Term(
        "Nettobetrag", "Total without VAT", _SUM.format("TaxBasisTotalAmount"), _TOTAL + "TaxExclusiveAmount"
    ),
    Term("Umsatzsteuer", "VAT total", _SUM.format("TaxTotalAmount"), "TaxTotal/TaxAmount"),
    Term("Gesamtbetrag", "Total with VAT", _SUM.format("GrandTotalAmount"), _TOTAL + "TaxInclusiveAmount"),
    Term("Bereits gezahlt", "Paid", _SUM.format("TotalPrepaidAmount"), _TOTAL + "PrepaidAmount"),
    Term("Zahlbetrag", "Amount due", _SUM.format("DuePayableAmount"), _TOTAL + "PayableAmount"),
    Term(
        "Zahlungsbedingungen",
        "Payment terms",
        _SETTLED.format("SpecifiedTradePaymentTerms/Description"),
        "PaymentTerms/Note",
    ),
    Term(
        "Verwendungszweck", "Payment reference", _SETTLED.format("PaymentReference"), "PaymentMeans/PaymentID"
    ),
    Term(
        "Konto",
        "Account",
        _SETTLED.format("*/PayeePartyCreditorFinancialAccount"),
        "PaymentMeans/PayeeFinancialAccount",
    ),
    NOTES,
)

# UNTDID 1001. An amount on a credit note is owed the other way, so its kind must show.
_CREDIT_NOTE = ("Gutschrift", "Credit note")
KINDS = {
    "380": ("Rechnung", "Invoice"),
    "326": ("Teilrechnung", "Partial invoice"),
    "325": ("Proformarechnung", "Pro forma invoice"),
    "875": ("Abschlagsrechnung", "Instalment invoice"),
    "876": ("Teilschlussrechnung", "Partial final invoice"),
    "877": ("Schlussrechnung", "Final invoice"),
    "384": ("Rechnungskorrektur", "Corrected invoice"),
    "386": ("Vorauszahlungsrechnung", "Prepayment invoice"),
    "389": ("Gutschrift (Selbstfakturierung)", "Self-billed invoice"),
    **dict.fromkeys(
        ("81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532"),
        _CREDIT_NOTE,
    ),
}
# UN/ECE Recommendation 20. A piece needs no name.
_SYMBOLS = {"HUR": "h", "MIN": "min", "KGM": "kg", "TNE": "t", "LTR": "l", "KWH": "kWh"}
_SYMBOLS |= {"MTR": "m", "KMT": "km", "MTK": "m²", "MTQ": "m³"}
UNITS = {
    **dict.fromkeys(("C62", "H87", "EA", "XPP", "NAR"), ("", "")),
    **{code: (symbol, symbol) for code, symbol in _SYMBOLS.items()},
    "DAY": ("Tage", "days"),
    "MON": ("Monate", "months"),
}
FURTHER = ("Weitere Angaben", "Further details")
