// Bundles aml into dist/. Start-up is the hot path, so a program is one CommonJS file with a V8 code cache,
// and each heavy library is a file of its own that is read only by the commands that use it.
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { writeCodeCache } from './code-cache.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');

/** Native code, which stays in node_modules. */
const NATIVE = /^(@node-rs\/jieba|onnxruntime-|@anush008\/|bindings$)/;
/** Small, and needed by nearly every command. */
const INLINE = /^(commander|better-sqlite3|porter2|smol-toml|opencc-js)(\/|$)/;

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
  alias: {
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
    ...(!existsSync(join(root, 'node_modules', 'better-sqlite3')) && {
      'better-sqlite3': './scripts/unbundled-sqlite.mjs',
    }),
  },
  define: { 'process.env.NODE_ENV': '"production"' },
};
const commonJs = {
  ...common,
  format: 'cjs',
  // A script run from a code cache cannot call import().
  supported: { 'dynamic-import': false },
  define: { ...common.define, 'import.meta.url': 'importMeta.url' },
  banner: {
    js: '"use strict";const importMeta={get url(){return require("node:url").pathToFileURL(__filename).href}};',
  },
};

const keepNativeOut = {
  name: 'keep-native-out',
  setup: ({ onResolve }) => onResolve({ filter: NATIVE }, () => ({ external: true })),
};

/** V8 parses a JSON file several times as fast as the same data written as code. */
const copyWeights = {
  name: 'copy-weights',
  setup({ onLoad }) {
    onLoad({ filter: /weights.\w+\.json$/ }, ({ path }) => ({
      contents: JSON.stringify(JSON.parse(readFileSync(path, 'utf8'))),
      loader: 'copy',
    }));
  },
};

const libraries = new Map();

const splitLibraries = {
  name: 'split-libraries',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[^./]/ }, ({ path, importer, kind }) => {
      if (kind === 'entry-point' || isBuiltin(path) || importer.includes('node_modules')) return;
      if (INLINE.test(path)) return;
      const name = `lib-${path.replaceAll(/\W+/g, '-').replace(/^-/, '')}`;
      libraries.set(name, path);
      return { path: name, namespace: 'library' };
    });
    // A file that re-exports several libraries makes them one, with one copy of what they share.
    onResolve({ filter: /\.library\.ts$/ }, ({ path, resolveDir }) => {
      const name = `lib-${basename(path, '.library.ts')}`;
      libraries.set(name, join(resolveDir, path));
      return { path: name, namespace: 'library' };
    });
    // Going through a module that is no ES module by its name keeps a library's default export intact.
    onLoad({ filter: /./, namespace: 'library' }, ({ path }) => ({
      contents: `import library from './${path}.cjs'; export default library; export * from './${path}.cjs';`,
    }));
    onResolve({ filter: /./, namespace: 'library' }, ({ path }) => ({ path, external: true }));
  },
};

/** Commander loads child_process, and with it net and stream, for subcommands that are programs. aml has none. */
const trimCommander = {
  name: 'trim-commander',
  setup({ onResolve }) {
    onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      /node_modules.commander/.test(importer) ? { path: join(root, 'scripts', 'switched-off.mjs') } : undefined,
    );
  },
};

/** A program takes the longer to load the more code it has, run or not, so hooks get one without the other commands. */
const keepHookAlone = {
  name: 'keep-hook-alone',
  setup({ onLoad }) {
    onLoad({ filter: /cli.command-table\.ts$/ }, () => ({
      contents: "export const COMMANDS = { Hooks: { hook: () => import('./commands/hook.ts') } };",
    }));
  },
};

/** Ink awaits at the top level, which CommonJS cannot, so the TUI is an ES module behind a bridge. */
const bridgeTui = {
  name: 'bridge-tui',
  setup({ onResolve }) {
    onResolve({ filter: /\/tui\/main\.tsx$/ }, () => ({ path: './tui.cjs', external: true }));
  },
};

async function buildTui() {
  await build({
    ...common,
    entryPoints: { tui: 'src/tui/main.tsx' },
    outdir: dist,
    outExtension: { '.js': '.mjs' },
    chunkNames: 'tui-[name]-[hash]',
    splitting: true,
    format: 'esm',
    minifySyntax: true,
    define: { ...common.define, 'process.env.DEV': '"false"' },
    alias: {
      ...common.alias,
      'react-devtools-core': './scripts/switched-off.mjs',
      'is-in-ci': './scripts/switched-off.mjs',
    },
    banner: { js: 'import{createRequire as makeRequire}from"node:module";const require=makeRequire(import.meta.url);' },
    plugins: [keepNativeOut],
  });
  const bridge = ['runTui', 'pickSession']
    .map((name) => `exports.${name} = async (...args) => (await import('./tui.mjs')).${name}(...args);\n`)
    .join('');
  writeFileSync(join(dist, 'tui.cjs'), bridge);
}

const sources = readdirSync(join(root, 'src'), { recursive: true });
const workers = sources.filter((file) => file.endsWith('.worker.ts'));

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
const buildPrograms = (entryPoints, ...plugins) =>
  build({
    ...commonJs,
    entryPoints,
    outdir: dist,
    outExtension: { '.js': '.cjs' },
    // Names stay, for readable stacks.
    minifyWhitespace: true,
    lineLimit: 500,
    plugins: [...plugins, bridgeTui, trimCommander, keepNativeOut, splitLibraries],
  });
await Promise.all([
  buildPrograms({
    main: 'src/cli/main.ts',
    ...Object.fromEntries(workers.map((file) => [basename(file, '.ts'), join(root, 'src', file)])),
  }),
  buildPrograms({ hook: 'src/cli/main.ts' }, keepHookAlone),
]);
await Promise.all([
  buildTui(),
  ...[...libraries].map(([name, library]) =>
    build({
      ...commonJs,
      stdin: { contents: `module.exports = require(${JSON.stringify(library)});`, resolveDir: root },
      outfile: join(dist, `${name}.cjs`),
      plugins: [keepNativeOut, copyWeights],
    }),
  ),
]);
// esbuild leaves patterns unescaped, and one such character would make V8 decode the whole program to UTF-16 at each start.
const toEscape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
for (const program of ['main.cjs', 'hook.cjs'].map((name) => join(dist, name)))
  writeFileSync(program, readFileSync(program, 'utf8').replaceAll(/[\u0080-\uffff]/g, toEscape));
copyFileSync(join(root, 'scripts', 'launcher.cjs'), join(dist, 'aml.cjs'));
chmodSync(join(dist, 'aml.cjs'), 0o755);
writeCodeCache(join(dist, 'aml.cjs'));
