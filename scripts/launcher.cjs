#!/usr/bin/env node
// Runs the bundle from its V8 code cache. Under another version of Node the cache is ignored.
const { readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const filename = `${__dirname}/main.cjs`;
const source = module.constructor.wrap(readFileSync(filename, 'utf8'));
const script = new Script(source, { filename, cachedData: readFileSync(`${filename}.cache`) });
script.runInThisContext()(exports, require, module, filename, __dirname);
