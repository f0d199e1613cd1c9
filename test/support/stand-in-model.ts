import { text } from "node:stream/consumers";
import { listen } from "./http.ts";

/**
 * A model for real agents to talk to. It keeps each run's requests that offer tools, and refuses them. For Claude Code,
 * it first makes a run's `calls`, one a turn: each is a function from the last request to a tool's name and input.
 */
export async function standInModel() {
  const runs = [];
  const server = await listen(async (request, response) => {
    const [body, run] = [await text(request), runs[request.url.split("/")[1]]];
    const call = body.includes('"tools"') && run?.calls[run.requests.push(body) - 1];
    if (call) return callTool(response, `toolu_${run.requests.length}`, ...call(body));
    response.writeHead(400, { "content-type": "application/json" }).end('{"error":{"code":400,"message":"stand-in"}}');
  });
  function newRun(calls = []) {
    const run = { url: `${server.url}/${runs.length}`, calls, requests: [] };
    runs.push(run);
    return run;
  }
  return { ...server, newRun };
}

function callTool(response, id, name, input) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = {
    message_start: { message: { id: `msg_${id}`, type: "message", role: "assistant", content: [], usage } },
    content_block_start: { index: 0, content_block: { type: "tool_use", id, name, input: {} } },
    content_block_delta: { index: 0, delta: { type: "input_json_delta", partial_json: JSON.stringify(input) } },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason: "tool_use" }, usage },
    message_stop: {},
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const [type, fields] of Object.entries(events))
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  response.end();
}
