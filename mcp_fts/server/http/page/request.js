// From what the user has typed and chosen to the arguments of a search.

import { post, Refusal } from "./api.js";

const PAGE_SIZE = 20;
const LAST_WORD = /(?<=^|\s)[\p{L}\p{N}][\p{L}\p{M}\p{N}]+$/u;
const DAY = 86_400_000;

export async function requestFor({ typed, chosen, since, order }, signal) {
  const query = await completed(typed, signal);
  const filters = chosen.map(([field, value]) => ({ field, value }));
  if (since) filters.push({ field: "modified_date", from: new Date(Date.now() - since * DAY).toISOString().slice(0, 10) });
  const browsing = !query.trim();
  return {
    query,
    filters,
    sort_by: order || browsing ? "modified_date" : "score",
    sort_order: order || "desc",
    page_size: PAGE_SIZE,
    passages: browsing ? 1 : 2,
    offsets: true,
  };
}

/** A last word that finds nothing, but begins words that do, is still being typed: it gets a `*`. */
async function completed(typed, signal) {
  const word = LAST_WORD.exec(typed)?.[0];
  if (!word || typed.split('"').length % 2 === 0) return typed;
  const finds = async (query) => {
    const cheaply = { mode: "keyword", sort_by: "modified_date", fields: ["path"], page_size: 1 };
    return (await post("/search", { query, ...cheaply }, signal)).total > 0;
  };
  try {
    return !(await finds(word)) && (await finds(`${word}*`)) ? `${typed}*` : typed;
  } catch (error) {
    if (error instanceof Refusal && error.status === 400) return typed; // it begins too many words
    throw error;
  }
}
