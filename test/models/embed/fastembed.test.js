import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FASTEMBED_MODELS } from '../../../src/core/models/embed/catalogue.ts';
import { Graph } from '../../../src/core/models/embed/onnx/graph.ts';
import { createHome, ROOT } from '../../helpers/home.js';
import { needModel } from '../../helpers/models.js';

const [WORDS, WIDTH] = [30_522, 64];

/** Writes a folder in fastembed's layout, with a real tokenizer and a graph that counts words. */
function writeModel(context, home, path) {
  const tokenizer = join(needModel(context, 'all-MiniLM-L6-v2'), 'tokenizer.json');
  const table = new Float32Array(WORDS * WIDTH);
  // The ids below 1000 are padding, special tokens and unused ones.
  for (let id = 1000; id < WORDS; id++) table[id * WIDTH + (id % WIDTH)] = 1;
  const graph = new Graph();
  const rows = graph.op('Gather', [graph.constant(table, [WORDS, WIDTH]), graph.input('input_ids')]);
  graph.output('last_hidden_state', graph.op('ReduceSum', [rows, graph.integers(1)]));
  home.write(`${path}/model_optimized.onnx`, graph.serialize());
  home.write(`${path}/config.json`, '{"pad_token_id": 0}');
  home.write(`${path}/tokenizer_config.json`, '{"model_max_length": 512, "pad_token": "[PAD]"}');
  home.write(`${path}/special_tokens_map.json`, '{}');
  copyFileSync(tokenizer, home.resolve(`${path}/tokenizer.json`));
}

const readRunner = (home, folder) =>
  JSON.parse(readFileSync(home.resolve(`.agent-memory/models/${folder}/aml-model.json`), 'utf8')).fastembed;

function expectSearchByMeaning(home, model) {
  home.storeAll(['backups run nightly', 'deploy on fridays']);
  expect(home.json(['embed', '--model', model])).toMatchObject({ dimensions: WIDTH, memories: 2 });
  expect(home.search('fridays deploy', '-m', 'semantic')[0].id).toBe(2);
}

test('a folder in fastembed’s layout serves as the model', (context) => {
  const home = createHome();
  writeModel(context, home, 'own');
  expectSearchByMeaning(home, home.resolve('own'));
});

test('an ONNX file that a newer exporter stamped with its version loads', (context) => {
  const home = createHome();
  writeModel(context, home, 'own');
  home.write('own/model.onnx', readFileSync(home.resolve('own/model_optimized.onnx')).fill(10, 1, 2));
  expectSearchByMeaning(home, home.resolve('own'));
});

test('a model of fastembed’s catalogue is found by its name, and run by fastembed', (context) => {
  const home = createHome();
  const name = 'fast-bge-small-en-v1.5';
  // fastembed downloads nothing when its cache holds the model.
  writeModel(context, home, `.agent-memory/models/${name}.download/${name}`);
  expectSearchByMeaning(home, name);
  expect(readRunner(home, name)).toBe(name);
});

test('the names of fastembed’s catalogue are those that it exports', async (context) => {
  needModel(context);
  const { EmbeddingModel } = await import('fastembed');
  expect([...FASTEMBED_MODELS, 'custom'].sort()).toEqual(Object.values(EmbeddingModel).sort());
});

test('aml and fastembed share one copy of onnxruntime-node', () => {
  const name = 'onnxruntime-node';
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((path) => path.endsWith(`/${name}`))).toEqual([`node_modules/${name}`]);
});
