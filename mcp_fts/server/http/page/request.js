// From what the user has typed and chosen to the arguments of a search.

import { post, Refusal } from "./api.js";

const PAGE_SIZE = 20;
const LAST_WORD = /(?<=^|\s)[\p{L}\p{N}][\p{L}\p{M}\p{N}]+$/u;
const OPERATORS = ["AND", "OR", "NOT"];
const ONLY_COUNT = { mode: "keyword", sort_by: "modified_date", fields: ["path"], page_size: 1 };
const FAR_MORE = 5; // times

function daysAgo(count) {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - count)).toISOString().slice(0, 10);
}

export async function requestFor({ typed, entered, chosen, since, order }, signal) {
  const query = await completed(typed, entered, signal);
  const filters = chosen.map(([field, value]) => ({ field, value }));
  // With an end, as a document may bear a day that is still to come.
  if (since) filters.push({ field: "date", from: daysAgo(since), to: daysAgo(0) });
  const browsing = !query.trim();
  return {
    query,
    filters,
    sort_by: order || browsing ? "date" : "score",
    sort_order: order || "desc",
    page_size: PAGE_SIZE,
    passages: browsing ? 1 : 2,
    offsets: true,
  };
}

/**
 * The last word gets a `*` if it seems unfinished: the words that it begins are in far more documents than it
 * is. After Enter, only if it is in none. Always adding one would lose the word's forms and compounds.
 */
async function completed(typed, entered, signal) {
  const word = LAST_WORD.exec(typed)?.[0];
  if (!word || OPERATORS.includes(word) || typed.split('"').length % 2 === 0) return typed;
  const count = async (query) => (await post("/search", { query, ...ONLY_COUNT }, signal)).total;
  try {
    const asWord = await count(word);
    if (entered && asWord) return typed;
    return (await count(`${word}*`)) > FAR_MORE * asWord ? `${typed}*` : typed;
  } catch (error) {
    if (error instanceof Refusal && error.status === 400) return typed; // it begins too many words
    throw error;
  }
}
