// The chat that shows this card, spoken to by JSON-RPC over postMessage (MCP Apps, 2026-01-26).

const waiting = new Map();
let lastId = 0;

/** What the host has said of itself, such as its `theme` and `displayMode`. */
export const context = {};

const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

function request(method, params) {
  send({ id: ++lastId, method, params });
  return new Promise((resolve, reject) => waiting.set(lastId, { resolve, reject }));
}

export const textOf = (result) => result.content?.find((block) => block.type === "text")?.text ?? "";

/** A tool's reply, parsed. Its refusal is thrown. */
export async function callTool(name, given = {}) {
  const result = await request("tools/call", { name, arguments: { ...given, format: "json" } });
  if (result.isError) throw new Error(textOf(result));
  return JSON.parse(textOf(result));
}

/** Does nothing if the host does not offer the mode. */
export async function askForMode(mode) {
  if (!context.availableDisplayModes?.includes(mode)) return;
  const granted = await request("ui/request-display-mode", { mode }).catch(() => null);
  if (granted) adopt({ displayMode: granted.mode });
}

/** `on` may have `input`, `result`, `cancelled`, `context` and `teardown`. */
export async function connect(on, availableDisplayModes = ["inline"]) {
  const handlers = {
    "ui/notifications/tool-input": (params) => on.input?.(params.arguments ?? {}),
    "ui/notifications/tool-result": on.result,
    "ui/notifications/tool-cancelled": on.cancelled,
    "ui/notifications/host-context-changed": (changes) => {
      adopt(changes);
      on.context?.(changes);
    },
    "ui/resource-teardown": on.teardown,
    ping: undefined,
  };
  addEventListener("message", ({ source, data }) => {
    if (source === parent && data?.jsonrpc === "2.0") receive(data, handlers);
  });
  const { hostContext } = await request("ui/initialize", {
    protocolVersion: "2026-01-26",
    appInfo: { name: "mcp-fts", version: "1" },
    appCapabilities: { availableDisplayModes },
  });
  adopt(hostContext ?? {});
  send({ method: "ui/notifications/initialized", params: {} });
  new ResizeObserver(reportSize).observe(document.body);
}

function receive({ id, method, params, result, error }, handlers) {
  if (!method) {
    if (error) waiting.get(id)?.reject(new Error(error.message));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  } else if (Object.hasOwn(handlers, method)) {
    handlers[method]?.(params);
    if (id !== undefined) send({ id, result: {} });
  } else if (id !== undefined) {
    send({ id, error: { code: -32601, message: "Method not found" } });
  }
}

function adopt(changes) {
  Object.assign(context, changes);
  const root = document.documentElement;
  root.style.colorScheme = context.theme ?? "";
  root.dataset.mode = context.displayMode ?? "inline";
  const room = context.containerDimensions?.height ?? context.containerDimensions?.maxHeight;
  root.style.setProperty("--host-height", room ? `${room}px` : "");
  for (const [name, value] of Object.entries(changes.styles?.variables ?? {})) root.style.setProperty(name, value ?? "");
}

function reportSize() {
  send({ method: "ui/notifications/size-changed", params: { height: Math.ceil(document.body.getBoundingClientRect().height) } });
}
