"""Listing every line that matches."""

from typing import Annotated

from mcp_fts.model.lines import MAX_CONTEXT, FoundLines, LinesRequest
from mcp_fts.operations.arguments import Arg
from mcp_fts.operations.call import Call
from mcp_fts.operations.operation import Binding, operation
from mcp_fts.operations.options import Exact, Filters, Member, Offset
from mcp_fts.render import lines

_PAGE, _BESIDE_SUMS = 20_000, 1500  # characters of lines in a tool's reply, and in any reply that has sums


@operation(
    "Find every matching line",
    """List every row, line or sentence that matches, with exact totals and sums.

    mcp-fts lines Tankstelle --path konto.csv
    mcp-fts lines Rechnungsbetrag --within "Festnetz 2024" --context 1
    mcp-fts lines Tankstelle -f year=2023 --sum amount --group-by month""",
    lines.found,
    group="search",
    commands=["lines query"],
    routes=[Binding("POST /find_lines", {"limit": 1000})],
)
def find_lines(
    call: Call,
    *,
    query: Annotated[str, Arg("All its words in one line.", "It has the syntax and word forms of a search.")],
    within: Annotated[
        str, Arg("A query that chooses the documents.", "All its words are needed.", metavar="QUERY")
    ] = "",
    path: Annotated[str, Arg("Only this file.", metavar="FILE")] = "",
    member: Member = "",
    filters: Filters = (),
    sum: Annotated[str, Arg("Add up: amount, or a column's name.", metavar="COLUMN")] = "",
    group_by: Annotated[str, Arg("month, year, document, or a column's name.", metavar="NAME")] = "",
    exact: Exact = False,
    context: Annotated[int, Arg("Lines before and after.", bounds=range(MAX_CONTEXT + 1))] = 0,
    offset: Offset = 0,
    limit: Annotated[
        int | None,
        Arg("The most lines.", bounds=range(1, 1_000_001), option="--limit -n", only=("rest", "command")),
    ] = None,
) -> FoundLines:
    """Add up, count or list all matching rows in the user's bank statements and bills. Also in any table or
    text; exact and complete, unlike search. Paid to X in 2023: query=X, filter year=2023, sum=amount. Each
    bill's total: query=Rechnungsbetrag, within=Festnetz. Filters on date, year and amount test each line;
    debits are negative.
    """
    from mcp_fts.search.lines import finder

    page = _PAGE // 2 if call.view.json else _PAGE  # JSON has keys, and too long a reply is asked for again
    size = _BESIDE_SUMS if (sum or group_by) and not limit else call.cap(page)
    request = LinesRequest(
        query,
        within,
        call.document(path),
        member,
        filters,
        exact,
        context,
        offset,
        limit,
        size,
        sum,
        group_by,
    )
    with call.index.explaining("" if member else request.path), call.index.read() as connection:
        found = finder.find_lines(connection, request, call.index.settings)
    if request.path:
        named = [*(each.document for each in found.documents), *found.without]
        for incomplete in {document.path for document in named if document.unread}:
            call.index.ask_for(incomplete)
    return found
