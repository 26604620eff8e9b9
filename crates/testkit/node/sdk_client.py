"""Calls every tool of the three servers through the official Python SDK, with and without the handshake.

Needs `pip install "mcp>=2"`. The fields of calls.json are described in sdk-client.js.
"""

import asyncio
import base64
import json
import os
import re
import sys
import tempfile
import traceback
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

STATELESS = "2026-07-28"
PLAN = json.loads(Path(__file__).with_name("calls.json").read_text(encoding="utf-8"))


def write_fixtures(project):
    for name, content in PLAN["files"].items():
        path = project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else base64.b64decode(content["base64"]))


def check(call, result, questions, progress):
    text = "\n".join(block.text for block in result.content if block.type == "text")
    images = [block for block in result.content if block.type == "image"]
    has_png = any(image.mime_type == "image/png" and image.data.startswith("iVBOR") for image in images)
    seen = f"{call}: asked {questions}, got:\n{text}"
    assert result.is_error == call.get("isError", False), seen
    assert call["contains"] in text, seen
    assert has_png == call.get("image", False), seen
    assert len(questions) == (1 if "answer" in call else 0), seen
    assert all(call["arguments"]["command"] in question for question in questions), seen
    assert progress or not call.get("progress"), seen


async def exercise(mode, command, calls, project):
    async def on_question(_context, params):
        questions.append(params.message)
        accepted = call.get("answer") == "accept"
        return ElicitResult(action="accept", content={}) if accepted else ElicitResult(action="decline")

    async def on_progress(seconds, _total, _message):
        progress.append(seconds)

    server = StdioServerParameters(command=str(command), args=[str(project)], cwd=project, env=dict(os.environ))
    async with Client(server, mode=mode, elicitation_callback=on_question, read_timeout_seconds=60) as client:
        revision = client.protocol_version
        assert revision < STATELESS if mode == "legacy" else revision == STATELESS, revision
        listed = {tool.name for tool in (await client.list_tools()).tools}
        called = {call["tool"] for call in calls}
        assert called == listed, called ^ listed
        kept = {"projectUrl": project.as_uri()}
        for template in calls:
            call = json.loads(re.sub(r"\$\{(\w+)\}", lambda match: kept[match[1]], json.dumps(template)))
            questions, progress = [], []
            result = await client.call_tool(call["tool"], call["arguments"], progress_callback=on_progress)
            check(call, result, questions, progress)
            if field := call.get("keep"):
                kept[field] = result.meta["frontagent/result"][field]
    return f"{len(listed)} tools, {len(calls)} calls, revision {revision}"


def main(bin_folder):
    failed = False
    # "auto" starts with server/discover, which a pinned revision would skip.
    for mode in ("legacy", "auto"):
        for name, calls in PLAN["servers"].items():
            with tempfile.TemporaryDirectory(prefix="sdk-client-") as folder:
                project = Path(folder).resolve()
                write_fixtures(project)
                try:
                    print(f"{name}: ok, {asyncio.run(exercise(mode, bin_folder / name, calls, project))}")
                except Exception:
                    print(f"{name}: FAILED in mode {mode}")
                    traceback.print_exc()
                    failed = True
    return int(failed)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python sdk_client.py BIN_FOLDER")
    sys.exit(main(Path(sys.argv[1]).resolve()))
