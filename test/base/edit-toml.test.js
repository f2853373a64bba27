import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeSetting } from '../../src/core/base/config/edit-config.ts';
import { removeToml, setTomlTable, setTomlValue } from '../../src/core/base/config/edit-toml.ts';
import { createHome } from '../helpers/home.js';

test.for([
  ['an empty file', '', '[a]\nb = 2\n'],
  ['a new table', '# top\n[c]\nd = 1', '# top\n[c]\nd = 1\n\n[a]\nb = 2\n'],
  ['a new key', '[a] # x\nc = 1 # y\n\n# z\n[d]\n', '[a] # x\nc = 1 # y\nb = 2\n\n# z\n[d]\n'],
  ['an empty table', '[a] # x', '[a] # x\nb = 2'],
  ['a comment after the value', '[a]\n  b=1 # why\n', '[a]\n  b=2 # why\n'],
  ['a value of several lines', '[a]\nb = [\n  "#", # one\n] # two\n', '[a]\n# one\nb = 2 # two\n'],
  ['quoted keys', `[ "a" ]\n'b' = 1\n`, `[ "a" ]\n'b' = 2\n`],
  ['dotted keys', 'a.c = 1 # x\n[d]\n', 'a.c = 1 # x\na.b = 2\n[d]\n'],
  ['an inline table', 'a = { c = 1 } # x\n', 'a = { c = 1, b = 2 } # x\n'],
  ['an empty inline table', 'a = {}\n', 'a = { b = 2 }\n'],
  ['a header inside a string', 's = """\n[a]\nb = 1\n"""\n', 's = """\n[a]\nb = 1\n"""\n\n[a]\nb = 2\n'],
  ['wide characters', '# 备注 😀\n[a]\nb = "😀" # 好\n', '# 备注 😀\n[a]\nb = 2 # 好\n'],
])('a.b is set with %s', ([, before, after]) => {
  expect(setTomlValue(before, ['a', 'b'], 2)).toBe(after);
});

test.for([
  ['a key', '[a]\n# x\nb = 1 # y\nc = 2\n', '[a]\n# x\n# y\nc = 2\n'],
  ['nothing', '[a]\nbb = 1', '[a]\nbb = 1'],
  ['the first of an inline table', 'a = { b = 1, c = 2 }\n', 'a = { c = 2 }\n'],
  ['the last of an inline table', 'a = { c = 2, b = 1 }\n', 'a = { c = 2 }\n'],
  ['a table in two places', '[a.b]\nc = 1\n# x\n[d]\n\n[a.b.e]\nf = [\n[1],\n]\n', '# x\n[d]\n'],
  ['dotted keys', '[a]\nb.c = 1\nd = 2\nb.e = 3\n', '[a]\nd = 2\n'],
])('a.b is removed where it is %s', ([, before, after]) => {
  expect(removeToml(before, ['a', 'b'])).toBe(after);
});

test.for(['', '# mine\n', 'x = 1\n\n[a.other] # y\nz = 2\n'])(
  'a table is added to %j and removed without trace',
  (text) => {
    const table = { command: 'C:\\aml "x"', env: { HOME: '家' } };
    const added = setTomlTable(text, ['a', 'b'], table);
    expect(added).toContain('[a.b.env]\nHOME = "家"\n');
    expect(setTomlTable(`${added}# later\n`, ['a', 'b'], table)).toBe(`${added}# later\n`);
    expect(removeToml(added, ['a', 'b'])).toBe(text);
  },
);

test.for([
  ['x = 1\n[a', /not valid TOML at line 2/],
  ['a = 1', /cannot edit/],
])('no table is added to %j', ([text, cause]) => {
  expect(() => setTomlTable(text, ['a', 'b'], { c: 1 })).toThrow(cause);
});

test.for([
  ['[Search] # x\nMode = "auto"\n', '[Search] # x\nMode = "keyword"\n', '[Search] # x\n'],
  ['"search.mode" = "auto" # x\n', '"search.mode" = "keyword" # x\n', '# x\n'],
  ['[search]\nmode = "auto"\nMODE = "auto"\n', '[search]\nmode = "keyword"\n', '[search]\n'],
])('a setting is changed and removed as %j spells it', ([before, set, unset]) => {
  const file = createHome().write('config.toml', before);
  writeSetting(file, 'search.mode', 'keyword');
  expect(readFileSync(file, 'utf8')).toBe(set);
  writeSetting(file, 'search.mode', undefined);
  expect(readFileSync(file, 'utf8')).toBe(unset);
});

test('a setting whose table is taken by a value is refused, and the file is kept', () => {
  const file = createHome().write('config.toml', 'search = 1 # x\n');
  expect(() => writeSetting(file, 'search.mode', 'keyword')).toThrow(/config\.toml: "search\.mode" clashes/);
  expect(readFileSync(file, 'utf8')).toBe('search = 1 # x\n');
});
