#!/usr/bin/env node
// Runs the bundle from its V8 code cache. Under another version of Node the cache is ignored.
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const filename = `${__dirname}/main.cjs`;
const source = module.constructor.wrap(readFileSync(filename, 'utf8'));
const cachedData = existsSync(`${filename}.cache`) ? readFileSync(`${filename}.cache`) : undefined;
exports.script = new Script(source, { filename, cachedData });
exports.script.runInThisContext()({}, require, { exports: {} }, filename, __dirname);
