// An editor on the official ACP SDK. It starts the agent, makes the requests in its argument in order, and prints what
// came back for each. A request may say which kind of option to `choose` when asked, and on which text to cancel.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import { client, methods, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";

const [requests, program, ...flags] = process.argv.slice(2);
const agent = spawn(program, ["acp", ...flags], { stdio: ["pipe", "pipe", "inherit"], cwd: "/" });
const exchanges = [];
let sessionId, cancel;

const editor = client({ name: "test-editor" })
  .onNotification(methods.client.session.update, ({ params }) => {
    const { request, updates } = exchanges.at(-1);
    updates.push(params.update);
    const said = updates.map((update) => update.content?.text ?? "").join("");
    if (request.cancelOn && said.includes(request.cancelOn)) cancel();
  })
  .onRequest(methods.client.session.requestPermission, ({ params }) => {
    const { request, questions } = exchanges.at(-1);
    questions.push(params);
    const option = params.options.find(({ kind }) => kind === request.choose);
    if (!option) cancel();
    return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
  });

await editor.connectWith(ndJsonStream(Writable.toWeb(agent.stdin), Readable.toWeb(agent.stdout)), async (context) => {
  cancel = () => context.notify(methods.agent.session.cancel, { sessionId });
  const hello = { method: "initialize", params: { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} } };
  for (const request of [hello, ...JSON.parse(requests)]) {
    const exchange = { request, updates: [], questions: [] };
    exchanges.push(exchange);
    sessionId = request.params.sessionId ?? sessionId;
    try {
      exchange.result = await context.request(request.method, { sessionId, ...request.params });
      sessionId = exchange.result.sessionId ?? sessionId;
    } catch (error) {
      exchange.error = error.message;
    }
  }
});
agent.stdin.end();
const [status] = await once(agent, "exit");
console.log(JSON.stringify(exchanges));
process.exitCode = status;
