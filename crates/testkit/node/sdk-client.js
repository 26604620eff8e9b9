// Calls every tool of the three servers through the official TypeScript SDK.
//
// Each call in calls.json has `tool`, `arguments` and the text that its result `contains`, and may have:
//   keep      a field of the typed result, which later calls write as ${field}; ${projectUrl} is given
//   answer    the reply to the one question that the server must ask; without it, it must ask none
//   image     the result holds a PNG
//   progress  a progress notification arrives
//   isError   the result is a refusal
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { STATELESS, sdks } from "./sdks.js";

const { files, servers } = JSON.parse(readFileSync(new URL("calls.json", import.meta.url), "utf8"));

function writeFixtures(project) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(project, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content.base64 ? Buffer.from(content.base64, "base64") : content);
  }
}

function check(call, result, questions, progressed) {
  const text = result.content.map((block) => block.text ?? "").join("\n");
  const expect = (holds, what) => assert(holds, `${JSON.stringify(call)}: expected ${what}, got:\n${text}`);
  const isPng = (block) => block.type === "image" && block.mimeType === "image/png" && block.data.startsWith("iVBOR");
  expect(Boolean(result.isError) === Boolean(call.isError), call.isError ? "a refusal" : "no error");
  expect(text.includes(call.contains), "that text");
  expect(result.content.some(isPng) === Boolean(call.image), call.image ? "an image" : "no image");
  expect(questions.length === (call.answer ? 1 : 0), `other questions than ${JSON.stringify(questions)}`);
  expect(!call.answer || questions[0].includes(call.arguments.command), "the question to show the command");
  expect(!call.progress || progressed, "a progress notification");
}

async function exercise(sdk, command, calls, project) {
  let call, questions;
  const server = { command, args: [project], cwd: project, env: process.env };
  const { client, revision, callTool } = await sdks[sdk](server, ({ params }) => {
    questions.push(params.message);
    return call.answer === "accept" ? { action: "accept", content: {} } : { action: "decline" };
  });
  try {
    assert(sdk === "new" ? revision === STATELESS : revision < STATELESS, `wrong revision: ${revision}`);
    const { tools } = await client.listTools();
    assert.deepEqual(new Set(calls.map(({ tool }) => tool)), new Set(tools.map(({ name }) => name)));
    const kept = { projectUrl: pathToFileURL(project).href };
    for (const template of calls) {
      call = JSON.parse(JSON.stringify(template).replace(/\$\{(\w+)\}/g, (_, field) => kept[field]));
      questions = [];
      let progressed = false;
      const onprogress = () => (progressed = true);
      const result = await callTool({ name: call.tool, arguments: call.arguments }, { onprogress });
      check(call, result, questions, progressed);
      if (call.keep) kept[call.keep] = result["_meta"]["frontagent/result"][call.keep];
    }
    return `${tools.length} tools, ${calls.length} calls, revision ${revision}`;
  } finally {
    await client.close();
  }
}

const [binFolder, sdk] = process.argv.slice(2);
if (!Object.hasOwn(sdks, sdk)) {
  console.error("usage: node sdk-client.js BIN_FOLDER old|new");
  process.exit(2);
}
for (const [name, calls] of Object.entries(servers)) {
  const project = realpathSync(mkdtempSync(join(tmpdir(), "sdk-client-")));
  try {
    writeFixtures(project);
    console.log(`${name}: ok, ${await exercise(sdk, resolve(binFolder, name), calls, project)}`);
  } catch (error) {
    console.log(`${name}: FAILED`);
    console.error(error);
    process.exitCode = 1;
  } finally {
    rmSync(project, { recursive: true, force: true });
  }
}
