import { execFileSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { writeSession } from '../helpers/claude.js';
import { createHome, ROOT } from '../helpers/home.js';
import { createTinyModel, needModel } from '../helpers/models.js';
import { need, TOOLS } from '../helpers/needs.js';

const findNode = (name) => join(TOOLS, 'nodes', 'node_modules', name, 'bin', 'node');
const NPM = join(dirname(process.execPath), 'npm');
const FASTEMBED_FOLDER = {
  'tokenizer.json': createTinyModel()['tokenizer.json'],
  'config.json': '{"pad_token_id": 0}',
  'tokenizer_config.json': '{"model_max_length": 512, "pad_token": "[PAD]"}',
  'special_tokens_map.json': '{}',
  'model_optimized.onnx': '',
};

test('a tarball, installed with no compiler and no variable, ingests, embeds and searches on Node 22 and 24', (context) => {
  need(context, ['n22', 'n24'].map(findNode).every(existsSync), 'Node 22 and 24');
  const AML_MODELS_DIR = dirname(needModel(context));
  const home = createHome('测试 用户');
  const pack = ['pack', '--json', '--pack-destination', home.path];
  const [{ filename }] = JSON.parse(execFileSync(NPM, pack, { cwd: ROOT }));
  writeSession(home, ['给订单导出加上 BOM']);
  for (const name of ['n22', 'n24']) {
    const PATH = home.folder(`${name}/path`);
    for (const program of [findNode(name), '/bin/sh']) symlinkSync(program, join(PATH, program.split('/').at(-1)));
    // npm keeps the person's own settings, which name their registry.
    const install = [NPM, 'install', '--global', '--no-audit', '--prefix', home.resolve(name), home.resolve(filename)];
    execFileSync(findNode(name), install, { cwd: home.path, env: { ...process.env, PATH } });
    const env = { HOME: home.path, PATH, AML_MODELS_DIR, AML_HOME: home.resolve(name, 'store') };
    const aml = (...args) =>
      execFileSync(home.resolve(name, 'bin', 'aml'), args, { cwd: home.path, env, encoding: 'utf8' });
    expect(aml('ingest')).toContain('1 new session');
    expect(aml('search', '导出')).toContain('BOM');
    for (const text of ['每周五部署', '价格一律以分为单位']) aml('store', text);
    aml('embed');
    expect(aml('search', 'deploy every Friday', '--mode', 'semantic', '-l', '1')).toContain('每周五部署');
    // The bundled fastembed gets as far as the runtime, which refuses the empty weights.
    env.AML_MODELS_DIR = home.folder(`${name}/models`);
    for (const [file, bytes] of Object.entries(FASTEMBED_FOLDER)) home.write(`own/${file}`, bytes);
    expect(() => aml('embed', '--model', home.resolve('own'))).toThrow(/Load model from .* failed/);
  }
});
