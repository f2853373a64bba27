import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { WRITER_FOLDER, WRITER_VARIABLE } from '../../base/environment.ts';
import { AmlError } from '../../base/errors.ts';
import { realPath } from '../../base/files/folders.ts';
import { removeFile } from '../../base/files/remove.ts';
import { writeAtomically } from '../../base/files/write-atomically.ts';
import { createUid } from '../../base/hash.ts';
import { redact } from '../../base/text/redact.ts';
import { toOneLine } from '../../base/text/shorten.ts';
import type { App } from '../../store/app.ts';
import { getAgent } from '../agents.ts';
import { skipShim } from './shim.ts';
import { findTarget } from './wrap.ts';

interface Request {
  instructions: string;
  /** A JSON text. */
  input: string;
  model: string;
  timeoutMs: number;
}

/** Failures that are about one request, and not about the agent's set-up. */
const ABOUT_THE_REQUEST = /\b(?:400|413)\b|too long|context (?:window|length)|usage policy/i;

/** Has the person's own agent answer one request, headless, under the sign-in that it already has. */
export async function askOnce(
  app: App,
  name: string,
  { instructions, input, model, timeoutMs }: Request,
): Promise<{ text: string; tokens?: number; refusal?: AmlError }> {
  const { env, paths, config } = app;
  const { label, oneShot } = getAgent(name);
  if (!oneShot) throw new AmlError(`${label} cannot be the writer.`, 'Choose another llm.agent.');
  const { command, variables } = findTarget(app, config, name, []);
  // The folder is always the same one, since agents keep a list of the folders that they have run in.
  mkdirSync(join(paths.home, WRITER_FOLDER), { recursive: true, mode: 0o700 });
  const cwd = realPath(join(paths.home, WRITER_FOLDER));
  const instructionsFile = join(cwd, `${createUid()}.md`);
  const plan = oneShot.plan({ env, model, instructionsFile, cwd });
  for (const [file, text] of Object.entries(plan.files ?? {})) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeAtomically(join(cwd, file), text);
  }
  writeFileSync(instructionsFile, instructions);
  // A scheduled run has a bare PATH. Agents are mostly installed beside Node, or in the user's own bin.
  const path = [env.variables.PATH, dirname(env.self[0]), join(env.userHome, '.local', 'bin')];
  const { execa } = await import('execa');
  const result = await execa(...skipShim(env, command, plan.args), {
    cwd,
    extendEnv: false,
    env: {
      ...env.variables,
      PATH: path.filter(Boolean).join(delimiter),
      ...variables,
      ...plan.variables,
      [WRITER_VARIABLE]: '1',
    },
    // An agent attaches the file that an `@path` in its prompt names. In JSON, the escape reads as the same text.
    input: input.replaceAll('@', '\\u0040'),
    timeout: timeoutMs,
    reject: false,
  });
  removeFile(instructionsFile);
  oneShot.forget?.(env, cwd);

  if (result.code === 'ENOENT') {
    const hint = `Install it, or give its path: aml config set agents.${name}.command /path/to/${name}`;
    throw new AmlError(`Cannot start "${command}": there is no such program.`, hint);
  }
  if (result.timedOut)
    throw new AmlError(`${label} timed out after ${timeoutMs / 1000} s.`, 'Raise llm.timeout_seconds.');
  const { text = '', tokens, error } = oneShot.read(result.stdout ?? '');
  if (!result.failed && !error) return { text, tokens };
  const detail = toOneLine(
    redact(error || result.stderr?.slice(-300) || result.originalMessage || 'no reason given'),
    300,
  );
  const failure = new AmlError(
    `${label} failed: ${detail.replace(/\.$/, '')}.`,
    `Check that "${command}" is up to date and signed in, and llm.model.`,
  );
  if (error && ABOUT_THE_REQUEST.test(error)) return { text: '', tokens, refusal: failure };
  throw failure;
}
