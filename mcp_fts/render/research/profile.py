"""A search's explanation, in words as well as figures."""

from collections.abc import Iterator, Mapping

from mcp_fts.model.research_profile import Explanation, Profile, TermProfile
from mcp_fts.model.search import Hit
from mcp_fts.render.cards import location, named
from mcp_fts.render.markdown import code, inline, line, prose
from mcp_fts.render.view import View
from mcp_fts.text.wording import bullets, counted, first

_TERMS = 25
_FORMS = 8


def lines(profile: Profile, view: View) -> Iterator[str]:
    room = len(profile.terms) + 1000 if view.detail.most is None else view.detail.most
    yield f"{profile.total:,} of {counted(profile.indexed, 'document')} found."
    yield f"Parsed as {code(line(profile.parsed, min(20 * room + 60, 600)))}: {profile.matching}."
    if profile.mode == "hybrid":
        yield "The search is hybrid, so meaning counts too."
    if profile.ignored:
        yield f"Ignored as stop words: {inline(', '.join(profile.ignored))}"
    if profile.verdict:
        yield from _explanation(profile.verdict, profile.total)
    if terms := profile.terms[: min(room, _TERMS)]:
        yield "\nTerms, with their documents:"
        yield from bullets([_term(term, min(room, _FORMS)) for term in terms], total=profile.term_count)
    if profile.advice:
        yield "\nAdvice:"
        yield from (f"- {prose(each, 600)}" for each in profile.advice[:room])
    if profile.filters is not None:
        yield "\nFilters, in turn:" if profile.filters else "\nThere are no filters."
        for each in profile.filters[:room]:
            yield f"- {inline(each.filter)}: leaves {each.after:,} of {each.before:,} (alone, {each.alone:,})"
    if profile.facets is not None:
        costs = (f"{each.field} {_ms(each.ms)} ({counted(each.values, 'value')})" for each in profile.facets)
        yield f"\nCounting facets: {', '.join(costs)}."
    if profile.documents:
        yield "\nScores:"
        for rank, hit in enumerate(profile.documents[:room], 1):
            yield from _scores(rank, hit)
    stages = ", ".join(f"{stage} {_ms(ms)}" for stage, ms in profile.stages_ms.items())
    yield f"\nTime: {_ms(sum(profile.stages_ms.values()))} ({stages})."


def _term(term: TermProfile, most: int) -> str:
    found = f"{term.documents:,}, {term.frequency}" if term.documents else "in no document"
    plain = ("as typed", "fits")
    forms = [
        f"{inline(it.word, 40)} ({'' if it.relation in plain else it.relation + ', '}{it.documents:,})"
        for it in term.forms[:most]
    ]
    forms = first(forms, total=term.form_count)
    return f"{code(term.term)} ({term.role}): {found}." + (f" Forms: {', '.join(forms)}" if forms else "")


def _explanation(explanation: Explanation, total: int) -> Iterator[str]:
    name = location(explanation.document) if explanation.document else "That file"
    outcome = {
        "ranked": f"is at rank {explanation.rank} of {total:,}",
        "partial": f"is at rank {explanation.rank}, as a partial match",
        "not matched": "is not found",
        "not indexed": "is not in the index",
    }
    yield f"\n{name} {outcome[explanation.status]}."
    yield from (f"- {prose(reason, 800)}" for reason in explanation.reasons)
    if explanation.score_parts:
        yield f"- Its score: {_sum(explanation.score_parts)}"
    if explanation.first and explanation.first.score_parts:
        yield f"- First is {location(explanation.first.document)}: {_sum(explanation.first.score_parts)}"
    if remedy := explanation.remedy:
        query = [f"search for {code(line(remedy.query, 600))}"] if remedy.query else []
        change = " and ".join([*map(inline, remedy.changes[:10]), *query])
        yield f"- To bring it in, {change}. It is then at rank {remedy.rank:,} of {remedy.total:,}."


def _scores(rank: int, hit: Hit) -> Iterator[str]:
    yield f"{rank}. {named(hit.document)}: {_sum(hit.score_parts)}"
    yield from (f"   - chunk {each.chunk_id}: {_sum(each.score_parts)}" for each in hit.passages)


def _sum(parts: Mapping[str, float]) -> str:
    named_parts = " + ".join(f"{name} {value:.3f}" for name, value in parts.items())
    return f"{sum(parts.values()):.3f} = {named_parts}" if parts else "0, as no word ranks it"


def _ms(ms: float) -> str:
    return f"{ms:.1f} ms" if ms < 100 else f"{ms:,.0f} ms"
