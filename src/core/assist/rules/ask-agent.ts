// The agent has the whole conversation before it, so it can word a rule better than the learner. It is asked to, when
// a prompt looks lasting.
import { describeSelf } from '../../agents/kit/self.ts';
import { hashQuickly } from '../../base/hash.ts';
import { readPrompt } from '../../base/text/machine-text.ts';
import type { Segmenter } from '../../base/text/segmenter.ts';
import type { App } from '../../store/app.ts';
import { cleanText } from '../../store/history/clean.ts';
import { REQUEST_KIND } from '../../store/history/live-sessions.ts';
import { isPassing } from './cues.ts';
import { type Remark, readRemarks } from './remarks.ts';
import { scoreRemark } from './score.ts';
import { foldSpan } from './sentences.ts';

/** On real histories, about one prompt in nine has a remark that scores this much. */
const ASKED_FROM = 0.22;

/** The remarks of a hook's prompt, if the person typed it. */
export function readTypedRemarks(prompt: string, segmenter: Segmenter): Remark[] {
  const { text, origin } = readPrompt([prompt]);
  return origin === 'typed' ? readRemarks({ text }, segmenter) : [];
}

export function looksLasting(remark: Remark): boolean {
  return (
    remark.isExplicit ||
    remark.cue === 'noted' ||
    (remark.cue !== 'forget' && !isPassing(foldSpan(remark.text)) && scoreRemark(remark).asStatement >= ASKED_FROM)
  );
}

export function writeRequest(app: App): string {
  const command = `${describeSelf(app)} store "TEXT" -c user_pref`;
  return `If the user has just stated a lasting preference, correction or convention, one that should hold after this task, store it now as one sentence that stands alone, in their language, with aml’s store tool or \`${command}\` (add --project . if it holds only here). If not, ignore this line.`;
}

/** What a running session remembers of a request: when it was made, and for which prompt. */
export function toRequestKey(time: number, prompt: string): string {
  return `${REQUEST_KIND}:${Math.floor(time)}:${hashPrompt(cleanText(readPrompt([prompt]).text))}`;
}

export function readRequestKey(key: string): { time: number; hash: number }[] {
  const [kind, time, hash] = key.split(':');
  return kind === REQUEST_KIND ? [{ time: Number(time), hash: Number(hash) }] : [];
}

export function hashPrompt(stored: string): number {
  return hashQuickly(stored.replaceAll(/\s+/g, ''));
}
