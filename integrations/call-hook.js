// The bridges beside this file run inside other agents, and turn their events into calls of `aml hook`.
import { execFile } from 'node:child_process';

/** aml stops by itself long before. */
const TIMEOUT_MS = 10_000;

/**
 * Calls a hook, and gives the text that it adds or an empty one. It never fails: the agent must work without its memory.
 * `command` is the words of `aml hook AGENT`, which the event follows.
 */
export async function callHook([program, ...args], event, input) {
  try {
    const reply = await new Promise((resolve) => {
      const options = { timeout: TIMEOUT_MS, windowsHide: true };
      const { stdin } = execFile(program, [...args, event], options, (_, stdout) => resolve(stdout));
      stdin.on('error', () => {}).end(JSON.stringify(input));
    });
    return JSON.parse(reply).hookSpecificOutput.additionalContext;
  } catch {
    return '';
  }
}

export function joinTexts(parts) {
  return parts.flatMap(({ type, text, synthetic }) => (type === 'text' && !synthetic ? text : [])).join('\n');
}
