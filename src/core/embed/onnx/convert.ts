import { closeSync, fsyncSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseObject } from '../../json.ts';
import { GRAPH_FILE } from '../model-files.ts';
import { addBert, type BertConfig } from './bert.ts';
import { Graph } from './graph.ts';
import { addLinear } from './layers.ts';
import { openSafetensors, type Weights } from './safetensors.ts';

/** What the graph ends in: one token's state, every token's state, or a cross-encoder's score. */
export type Head = 'cls' | 'mean' | 'score';

const DATA_FILE = 'model.onnx_data';

/**
 * Writes the publisher's safetensors weights in `source` as a quantised ONNX model in `target`.
 * Every hub mirror carries those weights, while ONNX exports are often missing, unquantised or a stranger's.
 */
export function convertToOnnx(source: string, target: string, head: Head): void {
  const config: BertConfig = JSON.parse(readFileSync(join(source, 'config.json'), 'utf8'));
  const weights = openSafetensors(join(source, 'model.safetensors'));
  const fd = openSync(join(target, DATA_FILE), 'w');
  try {
    const graph = new Graph({ fd, name: DATA_FILE });
    for (const name of ['input_ids', 'token_type_ids']) graph.input(name);
    const state = addBert(graph, weights, config, head !== 'mean');
    if (head === 'score') graph.output('logits', addClassifier(graph, weights, state));
    else graph.output('last_hidden_state', state);
    fsyncSync(fd);
    writeFileSync(join(target, GRAPH_FILE), graph.serialize(), { flush: true });
  } finally {
    closeSync(fd);
    weights.close();
  }
}

/** Plain BERT and XLM-RoBERTa, which is what most small sentence models are. */
export function canConvert(folder: string): boolean {
  const config = parseObject(readFileSync(join(folder, 'config.json'), 'utf8')) ?? {};
  return (
    (config.model_type === 'bert' || config.model_type === 'xlm-roberta') &&
    config.hidden_act === 'gelu' &&
    (config.position_embedding_type ?? 'absolute') === 'absolute'
  );
}

function addClassifier(graph: Graph, weights: Weights, state: string): string {
  const linear = (x: string, name: string) =>
    addLinear(graph, x, weights.get(`${name}.weight`), weights.get(`${name}.bias`));
  const [hidden, last] = weights.has('classifier.dense.weight')
    ? ['classifier.dense', 'classifier.out_proj']
    : ['pooler.dense', 'classifier'];
  return linear(graph.op('Tanh', [linear(state, hidden)]), last);
}
