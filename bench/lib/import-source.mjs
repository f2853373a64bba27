import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

let bundles = 0;

/** The exports of TypeScript modules under src/, for a benchmark of something that no command prints. */
export function importSource(...modules) {
  return importWithFiles({}, modules);
}

/** The same, with other files read in place of some. `files` maps the end of a path under src/ to the file that replaces it. */
export async function importWithFiles(files, modules) {
  const replace = ({ path }) => ({
    contents: readFileSync(Object.entries(files).find(([end]) => path.endsWith(end))?.[1] ?? path),
    loader: 'json',
  });
  // Inside the repository, so that the bundle finds node_modules.
  const folder = join(ROOT, 'dist', `bench-${process.pid}`);
  const outfile = join(folder, `source-${bundles++}.mjs`);
  mkdirSync(folder, { recursive: true });
  try {
    await build({
      stdin: { contents: modules.map((path) => `export * from './src/${path}';`).join('\n'), resolveDir: ROOT },
      outfile,
      bundle: true,
      platform: 'node',
      format: 'esm',
      banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
      plugins: [{ name: 'replace', setup: ({ onLoad }) => onLoad({ filter: /\.json$/ }, replace) }],
      external: ['@node-rs/jieba', 'better-sqlite3', 'fastembed'],
    });
    return await import(pathToFileURL(outfile));
  } finally {
    process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  }
}
