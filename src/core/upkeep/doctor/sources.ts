import { READERS } from '../../agents/agents.ts';
import { countOf } from '../../base/text/shorten.ts';
import { type ChangedFile, findChanges, listSkippedLines } from '../../ingest/changes.ts';
import type { App } from '../../store/app.ts';
import { describeIdleEntries } from '../../store/projects/exclude.ts';
import type { Diagnosis } from './diagnosis.ts';

const FILES_NAMED = 3;

export function checkTranscripts(app: App): Diagnosis[] {
  const changed = READERS.flatMap((reader) =>
    reader.listFolders(app.env).flatMap((folder) => findChanges(app, reader, folder)?.files ?? []),
  );
  const unread = changed.filter(({ cursor }) => !cursor.failure);
  const skipped = listSkippedLines(app.db);
  const findings: Diagnosis[] = describeIdleEntries(app).map((message) => ({
    check: 'config',
    status: 'note',
    message,
    remedy: 'If it is mistyped: aml config set ingest.exclude FOLDER…',
  }));
  if (unread.length > 0) {
    const excluded = app.config['ingest.exclude'].length > 0 ? ', or excluded' : '';
    findings.push({
      check: 'transcripts',
      status: 'note',
      message: `Unread${excluded}: ${countOf(unread.length, 'transcript')}.`,
      remedy: 'aml ingest',
    });
  }
  findings.push(...describeFailures(changed));
  for (const { folder, reason, remedy } of READERS.flatMap((reader) => reader.findOldHistory?.(app.env) ?? []))
    findings.push({ check: 'transcripts', status: 'note', message: `${folder}: ${reason}`, remedy });
  if (skipped.length > 0) {
    const named = skipped.slice(0, FILES_NAMED).map(({ file, lines }) => `${file}:${lines.join(',')}`);
    const message = `Broken lines were skipped in ${countOf(skipped.length, 'transcript')}: ${named.join(' ')}`;
    findings.push({
      check: 'transcripts',
      status: 'note',
      message,
      remedy: 'The rest was read. If you mend a line, run: aml ingest',
    });
  }
  return findings.length > 0 ? findings : [{ check: 'transcripts', status: 'ok', message: 'All are read.' }];
}

/** The files at which the last ingest failed, so that another will not help by itself. */
function describeFailures(files: ChangedFile[]): Diagnosis[] {
  const causes = files.flatMap(({ path, cursor: { failure } }) => {
    if (!failure) return [];
    return failure.includes(path) ? failure : `Cannot read ${path}: ${failure}`;
  });
  const more = causes.length - FILES_NAMED;
  return causes.slice(0, FILES_NAMED).map((message, index) => ({
    check: 'transcripts',
    status: 'note',
    message,
    remedy:
      more > 0 && index === FILES_NAMED - 1
        ? `To list the other ${more}: aml ingest --skipped`
        : 'Once that is mended: aml ingest',
  }));
}
