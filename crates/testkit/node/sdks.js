// A client from each of the two official TypeScript SDKs.
export const STATELESS = "2026-07-28";
const INFO = { name: "sdk-client", version: "1.0.0" };
const capabilities = { elicitation: { form: {} } };

export const sdks = {
  async old(server, onQuestion) {
    const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
    const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
    const { ElicitRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");
    const client = new Client(INFO, { capabilities });
    client.setRequestHandler(ElicitRequestSchema, onQuestion);
    const transport = new StdioClientTransport(server);
    // This SDK tells the revision only to its transport.
    let revision;
    transport.setProtocolVersion = (agreed) => (revision = agreed);
    await client.connect(transport);
    return { client, revision, callTool: (params, options) => client.callTool(params, undefined, options) };
  },

  async new(server, onQuestion) {
    const { Client } = await import("@modelcontextprotocol/client");
    const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
    const client = new Client(INFO, { capabilities, versionNegotiation: { mode: { pin: STATELESS } } });
    client.setRequestHandler("elicitation/create", onQuestion);
    await client.connect(new StdioClientTransport(server));
    const revision = client.getNegotiatedProtocolVersion();
    return { client, revision, callTool: (params, options) => client.callTool(params, options) };
  },
};
