// Writes transcripts in Claude Code's format.
import { randomUUID } from 'node:crypto';

export const slugOf = (cwd) => cwd.replaceAll(/[^a-zA-Z\d]/g, '-');

export const user = (content, more) => ({ type: 'user', message: { role: 'user', content }, ...more });

export const assistant = (text, more) => ({
  type: 'assistant',
  message: { role: 'assistant', content: [{ type: 'text', text }] },
  ...more,
});

/** The two records of a tool call. */
export function tool(name, input, output = '', { failed = false, details } = {}) {
  const id = `toolu_${randomUUID()}`;
  return [
    { type: 'assistant', message: { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] } },
    user([{ type: 'tool_result', tool_use_id: id, content: output, is_error: failed }], { toolUseResult: details }),
  ];
}

export const bash = (command, output, options) => tool('Bash', { command }, output, options);

/** A line for each record. A string is a user turn, and each record is a second after the last. */
export function toLines(records, { cwd = '/code/shop', session, time = '2026-03-02T10:00:00Z', ...common }) {
  return records.flat().map((record, index) => {
    const timestamp = new Date(new Date(time).getTime() + index * 1000).toISOString();
    const fields = typeof record === 'string' ? user(record) : record;
    return `${JSON.stringify({ parentUuid: null, cwd, sessionId: session, uuid: randomUUID(), timestamp, ...common, ...fields })}\n`;
  });
}

/** Options: `cwd`, `session`, `time`, and any field for all records, such as `gitBranch` or `entrypoint`. */
export function writeSession(home, records, { cwd = '/code/shop', session = randomUUID(), ...options } = {}) {
  const lines = toLines(records, { cwd, session, ...options });
  const file = home.write(`.claude/projects/${slugOf(cwd)}/${session}.jsonl`, lines.join(''));
  return { file, session, lines };
}

export function writeMemoryFile(home, cwd, name, content) {
  return home.write(`.claude/projects/${slugOf(cwd)}/memory/${name}`, content);
}
