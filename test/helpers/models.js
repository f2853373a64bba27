import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createHome } from './home.js';
import { need, TOOLS } from './needs.js';

export const DEFAULT_MODEL = 'granite-embedding-107m-multilingual';

/** The folder of a real model that .ci/run has prepared. */
export function needModel(context, name = DEFAULT_MODEL) {
  const folder = join(TOOLS, 'models', name);
  need(context, existsSync(join(folder, 'aml-model.json')), `the model ${name}`);
  return folder;
}

export function createHomeWithModel(context) {
  needModel(context);
  const home = createHome();
  home.env.AML_MODELS_DIR = join(TOOLS, 'models');
  return home;
}

/** Serves on loopback until the test ends, and gives the address. */
export async function serve(handle) {
  const server = createServer(handle);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(server, { url: `http://127.0.0.1:${server.address().port}` });
}

/** An OpenAI-compatible endpoint whose vectors count words. `state.width` and `state.reply` may change meanwhile. */
export async function serveEmbeddings(state = {}) {
  const requests = [];
  const { url } = await serve(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    requests.push({ ...body, path: request.url, authorization: request.headers.authorization });
    if (await state.reply?.(response, body)) return;
    const data = body.input.map((text, index) => ({ index, embedding: countWords(text, body.model, state.width) }));
    response.end(JSON.stringify({ data: data.reverse() }));
  });
  return { url: `${url}/v1`, requests };
}

function countWords(text, model, width = 250) {
  const vector = Array(width).fill(0);
  for (const word of text.toLowerCase().match(/\w+|[^\s\w]/g) ?? []) {
    vector[createHash('sha256').update(model).update(word).digest().readUInt32LE() % width]++;
  }
  return vector;
}

/** The files of a real but tiny BERT with random weights, by their names on the hub. */
export function createTinyModel(width = 32, seed = 1) {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const pieces = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', ...letters, ...letters.map((letter) => `##${letter}`)];
  const shapes = {
    'embeddings.word_embeddings.weight': [pieces.length, width],
    'embeddings.position_embeddings.weight': [512, width],
    'embeddings.token_type_embeddings.weight': [2, width],
  };
  const layer = 'encoder.layer.0';
  const linears = ['self.query', 'self.key', 'self.value', 'output.dense'].map((name) => `attention.${name}`);
  for (const name of [...linears, 'intermediate.dense', 'output.dense']) {
    Object.assign(shapes, { [`${layer}.${name}.weight`]: [width, width], [`${layer}.${name}.bias`]: [width] });
  }
  for (const name of ['embeddings', `${layer}.attention.output`, `${layer}.output`]) {
    Object.assign(shapes, { [`${name}.LayerNorm.weight`]: [width], [`${name}.LayerNorm.bias`]: [width] });
  }
  const config = { model_type: 'bert', hidden_act: 'gelu', num_hidden_layers: 1, num_attention_heads: 2 };
  const tokenizer = {
    version: '1.0',
    added_tokens: [],
    normalizer: { type: 'Lowercase' },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', 2], sep: ['[SEP]', 3] },
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      max_input_chars_per_word: 100,
      vocab: Object.fromEntries(pieces.map((piece, id) => [piece, id])),
    },
  };
  return {
    'config.json': Buffer.from(JSON.stringify({ ...config, layer_norm_eps: 1e-12, max_position_embeddings: 512 })),
    'tokenizer.json': Buffer.from(JSON.stringify(tokenizer)),
    'model.safetensors': writeSafetensors(shapes, seed),
  };
}

function writeSafetensors(shapes, seed) {
  const header = {};
  const tensors = [];
  let [offset, state] = [0, seed];
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32 - 0.5;
  };
  for (const [name, shape] of Object.entries(shapes)) {
    const draw = () => (name.endsWith('LayerNorm.weight') ? 1 : random() * (name.includes('word') ? 1 : 0.02));
    const values = Float32Array.from({ length: shape.reduce((a, b) => a * b) }, draw);
    header[name] = { dtype: 'F32', shape, data_offsets: [offset, offset + values.byteLength] };
    offset += values.byteLength;
    tensors.push(Buffer.from(values.buffer));
  }
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...tensors]);
}
