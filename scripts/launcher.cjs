#!/usr/bin/env node
// Runs the bundle from its V8 code cache. V8 accepts a cache from another patch release of Node and may crash on it, so
// the cache is named for the Node that made it.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { Script } = require('node:vm');

const program = process.argv[2] === 'hook' ? 'hook' : 'main';
const filename = `${__dirname}/${program}.cjs`;
const cache = `${__dirname}/${program}-${process.version}-${process.platform}-${process.arch}.cache`;
const source = module.constructor.wrap(readFileSync(filename, 'latin1'));
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(source, { filename, cachedData });

exports.saveCache = () => {
  try {
    // The draft is made first, so that a folder which cannot be written costs nothing.
    const draft = `${cache}.${process.pid}`;
    writeFileSync(draft, '');
    writeFileSync(draft, script.createCachedData(), { flush: true });
    renameSync(draft, cache);
  } catch {
    // aml runs without a cache too.
  }
};
// Under another Node than the build's, the first command, and the first session's start, leave a cache for later runs.
if (!cachedData && (program === 'main' || process.argv.includes('SessionStart'))) process.on('exit', exports.saveCache);
script.runInThisContext()({}, require, { exports: {} }, filename, __dirname);
