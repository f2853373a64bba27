// npm runs this after an install in a clone, before packing, and for an install from a git URL.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = realpathSync(fileURLToPath(new URL('..', import.meta.url)));
const { npm_execpath: npm, npm_config_global: isGlobal, npm_config_global_prefix: prefix } = process.env;

function installInto(folder, ...flags) {
  const args = [
    npm,
    'ci',
    '--global=false',
    '--location=project',
    '--ignore-scripts',
    '--no-audit',
    '--prefix',
    folder,
    ...flags,
  ];
  execFileSync(process.execPath, args, { cwd: folder, stdio: ['ignore', process.stderr, process.stderr] });
}

/**
 * For `npm install -g GIT_URL`, npm prepares its temporary clone with a second install that is global too. That one
 * replaces the folder being installed, and the dependencies already unpacked in it, with a link to the clone.
 */
function repairGlobalFolder() {
  const folder = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'aml');
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink() || realpathSync(folder) !== root) return;
  unlinkSync(folder);
  mkdirSync(folder, { recursive: true });
  for (const file of ['package.json', 'package-lock.json']) copyFileSync(join(root, file), join(folder, file));
  installInto(folder, '--omit=dev', '--include=optional', '--include=prod');
}

const isTemporaryClone = /[/\\]git-clone[^/\\]*$/.test(root);
if (isGlobal === 'true' && isTemporaryClone) repairGlobalFolder();
// A global install brings none of the tools that the build needs.
if (!existsSync(join(root, 'node_modules', 'esbuild'))) installInto(root, '--include=dev');
await import('./build.mjs');
