import type { IngestReport, NamedReader, TranscriptEvent } from '../agents/kit/reader.ts';
import { describeError, errorCode } from '../base/errors.ts';
import { redact } from '../base/text/redact.ts';
import type { App } from '../store/app.ts';
import {
  type ChangedFile,
  type ChangedFolder,
  hashExcluded,
  saveFailure,
  saveProgress,
  saveStamp,
  sortByBeginning,
} from './changes.ts';
import { clearHeartbeat, isIngestRunning, writeHeartbeat } from './heartbeat.ts';
import { HistoryWriter } from './history-writer.ts';
import type { Preparer } from './prepare.ts';

/** What the steps of one ingest share. */
export interface Reading {
  app: App;
  report: IngestReport;
  preparer: Preparer;
  /** Reading stops after this time, and the next ingest goes on from there. */
  deadline: number;
  /** The time of the oldest message or action that was read. */
  earliest: number;
  /** Called between transactions with the bytes read since the last call. */
  advance(bytes: number): Promise<void>;
}

export async function readTranscripts(reading: Reading, reader: NamedReader, folders: ChangedFolder[]): Promise<void> {
  const { app, report, deadline } = reading;
  const writer = new HistoryWriter(app, reader.agent, report, reading.preparer);
  for (const folder of folders) {
    let isWhole = true;
    for (const file of sortByBeginning(folder.files)) {
      isWhole = app.env.now() <= deadline && (await readFile(reading, reader, writer, file)) && isWhole;
    }
    if (isWhole) writer.afterWriting(() => saveStamp(app.db, folder.path, folder.stamp));
  }
  if (folders.length > 0 && isIngestRunning(app) && deadline === Number.POSITIVE_INFINITY) {
    writer.afterWriting(() => clearHeartbeat(app));
  }
  await reading.preparer.settle();
  writer.finish();
}

/** Returns whether the file was read to its end, so that it need not be looked at until it changes. */
async function readFile(
  reading: Reading,
  reader: NamedReader,
  writer: HistoryWriter,
  file: ChangedFile,
): Promise<boolean> {
  const { app, deadline } = reading;
  let reported = 0;
  const maySave = (): boolean => !writer.metExcluded || reader.sharesFiles === true;
  const save = (isFinished: boolean): void => {
    if (writer.metExcluded) file.cursor.excluded = hashExcluded(app);
    writer.afterWriting((session) => saveProgress(app.db, file, isFinished, session));
  };
  let failure: string | undefined;
  writer.beginSource({ file, isSubagent: reader.isSubagentFile?.(file.path) ?? false, ids: new Map() });
  for (const event of catchFailure(() => reader.read(file.path, file.cursor, app))) {
    if (event.type === 'skip' && event.isFatal) failure = redact(event.reason);
    if ('time' in event) reading.earliest = Math.min(reading.earliest, event.time);
    writer.add(event);
    // No progress is saved, so the file is read from here again once its project is no longer excluded.
    if (writer.metExcluded && file.path.endsWith('.jsonl')) break;
    const isLate = deadline < Number.POSITIVE_INFINITY && app.env.now() > deadline;
    if (!writer.isFull && !isLate) continue;
    if (maySave()) save(false);
    if (deadline === Number.POSITIVE_INFINITY) writer.afterWriting(() => writeHeartbeat(app));
    await reading.preparer.settle();
    writer.flush();
    if (isLate) return false;
    const offset = Math.min(file.cursor.offset ?? 0, file.size);
    await reading.advance(offset - reported);
    reported = offset;
  }
  const isFinished = failure === undefined && maySave();
  if (!failure) file.cursor.failure = undefined;
  if (isFinished) save(true);
  // A file that stays broken must not cost every hook a write.
  else if (failure && failure !== file.cursor.failure) writer.afterWriting(() => saveFailure(app.db, file, failure));
  await reading.advance(file.size - reported);
  return isFinished;
}

/** One unreadable file must not stop the others. A failure of the store is not caught here. */
function* catchFailure(read: () => Iterable<TranscriptEvent>): Generator<TranscriptEvent & { isFatal?: true }> {
  try {
    yield* read();
  } catch (error) {
    const reason = errorCode(error) === 'EACCES' ? 'no permission to read it' : describeError(error);
    yield { type: 'skip', reason, isFatal: true };
  }
}
