// Someone else's MCP server, on the official SDK. With a port and a token it speaks streamable HTTP, and else stdio.
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";

let release, listener;
const released = new Promise((resolve) => (release = resolve));

const tools = {
  variable: ({ name }) => `${name} is ${process.env[name] ?? "unset"}`,
  // It ends only if `second` runs beside it.
  first: () => released.then(() => "first"),
  second: () => (setTimeout(release, 50), "second"),
  hang: () => new Promise(() => {}),
  leave: () => (listener.close(), "left"),
  die: () => {
    console.error("Error: out of tape");
    process.exit(1);
  },
};

function newServer() {
  const server = new McpServer({ name: "tool-server", version: "1.0.0" });
  const shape = { inputSchema: { name: z.string().optional() }, annotations: { readOnlyHint: true } };
  for (const [name, tool] of Object.entries(tools)) {
    server.registerTool(name, shape, async (given) => ({ content: [{ type: "text", text: await tool(given) }] }));
  }
  return server;
}

const [port, token] = process.argv.slice(2);
if (port) {
  listener = createServer(async (request, response) => {
    response.setHeader("connection", "close");
    if (request.headers.authorization !== `Bearer ${token}`) {
      response.writeHead(401, { "www-authenticate": "Bearer" }).end();
      return;
    }
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await newServer().connect(transport);
    await transport.handleRequest(request, response);
  }).listen(Number(port), "127.0.0.1");
  process.stdin.on("close", () => process.exit()).resume();
} else {
  await newServer().connect(new StdioServerTransport());
}
