// The command of each of Kimi Code's hooks: node bridge.js KIMI_HOME AML_COMMAND…
// Kimi Code passes on only what a prompt's hook prints, so a start leaves a mark and the next prompt brings the context.
import { existsSync, mkdirSync, readdirSync, readFileSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { callHook, joinTexts } from '../call-hook.js';

const [home, ...args] = process.argv.slice(2);
const { hook_event_name: event, session_id, cwd, source = 'compact', prompt } = JSON.parse(await text(process.stdin));
const mark = join(home, 'aml-starts', encodeURIComponent(session_id));
const call = (name, input) => callHook([process.execPath, ...args], name, { session_id, cwd, ...input });

if (event === 'SessionStart' || event === 'PostCompact') {
  mkdirSync(dirname(mark), { recursive: true });
  writeFileSync(mark, source);
} else if (event === 'UserPromptSubmit') {
  const start = takeMark();
  const context = start && (await call('SessionStart', { source: start }));
  const message = [context, await call(event, { prompt: joinTexts(prompt) })].filter(Boolean).join('\n\n');
  if (message) console.log(JSON.stringify({ message }));
} else {
  if (event === 'SessionEnd') takeMark();
  await call(event, { transcript_path: findTranscript() });
}

function takeMark() {
  if (!existsSync(mark)) return undefined;
  const start = readFileSync(mark, 'utf8');
  unlinkSync(mark);
  return start;
}

function findTranscript() {
  const sessions = join(home, 'sessions');
  return readdirSync(sessions)
    .map((workspace) => join(sessions, workspace, session_id, 'agents', 'main', 'wire.jsonl'))
    .find(existsSync);
}
