// Hands a task to `frontagent mcp serve` through an official SDK, and prints what came back as JSON.
// usage: node sdk-agent.js FRONTAGENT old|new TASK
import { sdks } from "./sdks.js";

const [command, sdk, task] = process.argv.slice(2);
const [questions, progress] = [[], []];
const server = { command, args: ["mcp", "serve"], env: process.env };
const { client, callTool } = await sdks[sdk](server, ({ params }) => {
  questions.push(params.message);
  return { action: "accept", content: {} };
});
const { tools } = await client.listTools();
const onprogress = ({ message }) => progress.push(message);
const result = await callTool({ name: "run", arguments: { task } }, { onprogress });
await client.close();
console.log(JSON.stringify({ tools: tools.map(({ name }) => name), questions, progress, result }));
