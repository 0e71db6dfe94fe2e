// Calls a tool as a model would, and shows its card through the official bridge.

import { AppBridge, getToolUiResourceUri, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const ask = async (method, ...given) => (await fetch("/mcp", { method: "POST", body: JSON.stringify([method, ...given]) })).json();

/** Gives the tool's result, once the card has got it. */
window.show = async (sandbox, name, given, hostContext) => {
  const { tools } = await ask("list_tools");
  const { contents } = await ask("read_resource", getToolUiResourceUri(tools.find((tool) => tool.name === name)));
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.sandbox = "allow-scripts allow-same-origin";
  document.documentElement.style.colorScheme = hostContext.theme;

  const bridge = new AppBridge(null, { name: "chat", version: "1" }, { serverTools: {} }, { hostContext });
  window.bridge = bridge;
  bridge.oncalltool = (call) => ask("call_tool", call.name, call.arguments);
  bridge.onsandboxready = () => bridge.sendSandboxResourceReady({ html: contents[0].text });
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.onrequestdisplaymode = async ({ mode }) => ({ mode: (frame.className = mode) });
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.src = sandbox;
  await initialized;

  await bridge.sendToolInput({ arguments: given });
  const result = await ask("call_tool", name, given);
  await bridge.sendToolResult(result);
  return result;
};
