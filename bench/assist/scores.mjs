// Adds up the judge's labels.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { printTable } from '../lib/timing.mjs';

export function printScores(folder) {
  const read = (part) => {
    const file = join(folder, `${part}.json`);
    return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
  };
  const lines = read('contexts').flatMap(({ labels }) => labels);
  const isUseful = (label) => label === 'rule' || label === 'helpful';
  // Counting by characters too keeps a long idle line from costing as little as a short one.
  const texts =
    lines.length > 0 ? readFileSync(join(folder, 'contexts.md'), 'utf8').match(/(?<=^ {2}\[\d+] ).*/gm) : [];
  const characters = texts.flatMap((text, at) => Array(text.length).fill(lines[at]));
  const [summaries, failures] = [read('summaries'), read('failures')];
  const hasSpoken = ({ advice }) => advice !== 'silent';
  const figures = [
    ['context lines that help, or are standing rules', lines, isUseful],
    ['the same, by characters', characters, isUseful],
    ['context lines that are wrong or stale', lines, (label) => label === 'wrong'],
    ['summaries that state the main result', summaries, ({ statesResult }) => statesResult],
    ['titles that the person would recognise', summaries, ({ isTitleGood }) => isTitleGood],
    ['advice on a failure that is right', failures.filter(hasSpoken), ({ advice }) => advice === 'right'],
    ['failures overcome before that get advice', failures.filter(({ wasOvercome }) => wasOvercome), hasSpoken],
  ];
  const rows = figures.flatMap(([name, all, isHit]) => {
    const hits = all.filter(isHit).length;
    return all.length > 0 ? [[name, `${hits} of ${all.length} (${Math.round((100 * hits) / all.length)}%)`]] : [];
  });
  printTable(['figure', 'model-labelled'], rows);
}
