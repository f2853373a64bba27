// The files that are made from the built executable. `npm run generate` writes them, and a test checks them.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const COMPLETIONS = { bash: 'aml.bash', zsh: '_aml', fish: 'aml.fish' };

const COMMANDS_INTRO = `# Commands

Generated from \`--help\` by \`npm run generate\`.

Data goes to stdout and everything else to stderr. The exit code is 0 on success (a search with no hits too), 1 on
failure and 2 on wrong usage. An id is \`12\` or \`'#12'\`. [Formats](formats.md) describes what \`--json\` prints.
`;

/** The help of `aml` and of every command under it, by the words that name it. */
export function readHelp(aml, path = []) {
  const help = aml(...path, '--help').trimEnd();
  const listed = help.split('\nExamples:')[0].split(/\nOptions:\n.*?(?:\n\n|$)/s)[1] ?? '';
  const names = [...listed.matchAll(/^ {2}([a-z]+)/gm)].map(([, name]) => name).filter((name) => name !== 'help');
  return Object.assign({ [['aml', ...path].join(' ')]: help }, ...names.map((name) => readHelp(aml, [...path, name])));
}

/** Contents by path. `aml` runs the executable in an empty home and gives its stdout. */
export function generateFiles(aml, help = readHelp(aml)) {
  const sections = Object.entries(help).map(([name, text]) => `## ${name}\n\n\`\`\`text\n${text}\n\`\`\`\n`);
  const scripts = Object.entries(COMPLETIONS).map(([shell, name]) => [
    `completions/${name}`,
    aml('completions', shell),
  ]);
  return { 'docs/commands.md': [COMMANDS_INTRO, ...sections].join('\n'), ...Object.fromEntries(scripts) };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const home = mkdtempSync(join(tmpdir(), 'aml-reference-'));
  const aml = (...args) =>
    execFileSync(process.execPath, [join(ROOT, 'dist', 'aml.cjs'), ...args], { env: { HOME: home }, encoding: 'utf8' });
  for (const [path, content] of Object.entries(generateFiles(aml))) writeFileSync(join(ROOT, path), content);
  rmSync(home, { recursive: true });
}
