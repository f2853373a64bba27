// Runs one command beside a loopback stand-in for a chat completions API: node mock-chat.js JOB.json
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const { port, command, calls, log } = JSON.parse(readFileSync(process.argv[2], 'utf8'));

/** The next scripted tool call, or else a text. A request without tools is a side job, such as naming the session. */
function answer(body) {
  const isMain = body.tools?.length > 0;
  if (isMain) appendFileSync(log, `${JSON.stringify(body)}\n`);
  const [name, input] = (isMain && calls.shift()) || [];
  if (!name) return { role: 'assistant', content: 'Noted.' };
  const call = { name, arguments: JSON.stringify(input) };
  return {
    role: 'assistant',
    tool_calls: [{ index: 0, id: `call_${calls.length}`, type: 'function', function: call }],
  };
}

createServer(async (request, response) => {
  if (request.url !== '/v1/chat/completions') return response.writeHead(404).end();
  const body = await json(request);
  const message = answer(body);
  const choice = {
    index: 0,
    [body.stream ? 'delta' : 'message']: message,
    finish_reason: message.content ? 'stop' : 'tool_calls',
  };
  const reply = JSON.stringify({ id: 'mock', model: 'mock', created: 0, choices: [choice] });
  response.setHeader('content-type', body.stream ? 'text/event-stream' : 'application/json');
  response.end(body.stream ? `data: ${reply}\n\ndata: [DONE]\n\n` : reply);
}).listen(port, '127.0.0.1', () => {
  spawn(command[0], command.slice(1), { stdio: 'inherit' }).on('exit', (status) => process.exit(status ?? 1));
});
