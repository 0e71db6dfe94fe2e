// The server's REST routes, and the token that they need.

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Fires "locked" when the token is refused, "unreachable" when there is no answer, and else "answered". */
export const server = new EventTarget();

// For this tab alone: whatever is served on this port some other day could read lasting storage.
export const setToken = (token) => sessionStorage.setItem("token", token.replace(/[^!-~]/g, ""));
export const hasToken = () => Boolean(sessionStorage.getItem("token"));

export const get = (path, parameters = {}, signal) => ask(`${path}?${new URLSearchParams(parameters)}`, { signal });
export const post = (path, body, signal) => ask(path, { method: "POST", body: JSON.stringify(body), signal });

/** Gives a function that gives a signal, and aborts the one it gave before: a late answer is never shown. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

async function ask(url, options) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token")}`, "Content-Type": "application/json" };
  let response, data;
  try {
    response = await fetch(url, { ...options, headers });
    data = await response.json();
  } catch {
    options.signal?.throwIfAborted();
    server.dispatchEvent(new Event("unreachable"));
    throw new Refusal(0, "The server does not answer.");
  }
  server.dispatchEvent(new Event(response.status === 401 ? "locked" : "answered"));
  if (!response.ok) throw new Refusal(response.status, data.error);
  return data;
}
