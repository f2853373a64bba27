// Writes rollouts in Codex's second format, on which the tests of the others build.
import { randomUUID } from 'node:crypto';

export const event = (type, more) => ({ type: 'event_msg', payload: { type, ...more } });
export const item = (type, more) => ({ type: 'response_item', payload: { type, ...more } });

/** As Codex writes it: once for the model and once as an event. */
export const prompt = (message) => [
  item('message', { role: 'user', content: [{ type: 'input_text', text: message }] }),
  event('user_message', { message }),
];

export const answer = (message) => event('agent_message', { message });

export function call(name, input, output) {
  const call_id = `call_${randomUUID()}`;
  return [
    item('function_call', { name, call_id, arguments: JSON.stringify(input) }),
    item('function_call_output', { call_id, output }),
  ];
}

export const exec = (cmd, output, code = 0) =>
  call(
    'exec_command',
    { cmd },
    `Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code ${code}\nOutput:\n${output}`,
  );

export const toJsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Each record is a second after the last, unless it has a `timestamp`. Other options go into `session_meta`. */
export function writeRollout(home, records, { id = randomUUID(), time = '2026-03-02T10:00:00Z', ...meta } = {}) {
  const all = [{ type: 'session_meta', payload: { id, cwd: '/code/shop', ...meta } }, ...records.flat()];
  const stamp = (index) => new Date(new Date(time).getTime() + index * 1000).toISOString();
  const lines = toJsonLines(all.map((record, index) => ({ timestamp: stamp(index), ...record })));
  return { id, file: home.write(`.codex/sessions/2026/03/02/rollout-2026-03-02T10-00-00-${id}.jsonl`, lines) };
}
