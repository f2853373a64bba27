// Drives `opencode serve` through its version 2 API: node drive-opencode.js STEPS_JSON
// A step is a prompt, or `{answer}` for the agent's question, or `{interrupt}` for its running command.
import { spawn } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';

// The network namespace is private, so any port is free.
const server = spawn('opencode', ['serve', '--port', '4099'], { stdio: ['ignore', 'pipe', 'inherit'] });

async function call(path, body) {
  const request = body && {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const response = await fetch(`http://127.0.0.1:4099/api/${path}`, request);
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response.status === 204 ? undefined : (await response.json()).data;
}

async function waitFor(path, isThere) {
  for (let tries = 0; tries < 300; tries++) {
    const data = await call(path);
    if (isThere(data)) return data;
    await setTimeout(100);
  }
  throw new Error(`${path} never had what was waited for`);
}

try {
  for await (const line of server.stdout.iterator({ destroyOnReturn: false })) if (line.includes('listening')) break;
  await waitFor('model', (models) => models.some(({ id }) => id === 'mock'));
  const { id } = await call('session', {
    location: { directory: process.cwd() },
    model: { id: 'mock', providerID: 'anthropic' },
  });
  const session = `session/${id}`;
  const waitUntilIdle = () => waitFor('session/active', (active) => !active[id]);
  for (const step of JSON.parse(process.argv[2])) {
    if (step.answer) {
      const [question] = await waitFor(`${session}/question`, (questions) => questions.length > 0);
      await call(`${session}/question/${question.id}/reply`, { answers: [[step.answer]] });
    } else if (step.interrupt) {
      await waitFor(`${session}/message`, ([last]) => last.content?.[0]?.state?.status === 'running');
      await call(`${session}/interrupt`, {});
    } else {
      await waitUntilIdle();
      await call(`${session}/prompt`, { prompt: { text: step } });
    }
  }
  await waitUntilIdle();
} finally {
  server.kill();
}
