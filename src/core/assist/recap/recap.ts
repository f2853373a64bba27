// What was done in a period, by project.
import { listGroups } from '../../base/group.ts';
import type { App } from '../../store/app.ts';
import type { StoredSession } from '../../store/history/history.ts';
import { selectSessions } from '../../store/history/sessions.ts';
import { findCheckout } from '../../store/projects/git.ts';
import type { Project, ProjectFields } from '../../store/projects/projects.ts';
import { readDeliveries } from '../account/deliveries.ts';
import { readExchanges } from '../account/exchanges.ts';
import { listRequests } from '../account/goal.ts';
import { detectLanguage, type Language } from '../account/language.ts';
import { isTrunk, Repository } from '../account/repository.ts';
import { describeTopic, type Stint, type Topic } from './topic.ts';

const GIT_PATIENCE_MS = 5000;

export interface RecapRequest {
  since: number;
  until: number;
  /** When absent all projects are told, and with null the sessions that belong to none. */
  project?: Project | null;
}

export interface ProjectRecap extends ProjectFields {
  sessions: StoredSession[];
  topics: Topic[];
}

export interface Recap {
  since: number;
  until: number;
  /** The language in which the person mostly wrote in that period. */
  language: Language;
  /** The busiest first. */
  projects: ProjectRecap[];
}

export function buildRecap(app: App, { since, until, project }: RecapRequest): Recap {
  const { db } = app;
  const sessions = selectSessions(
    db,
    `ended_at >= :since AND started_at <= :until AND NOT is_automated AND (:isAll OR project_id IS :project) ORDER BY started_at`,
    { since, until, isAll: Number(project === undefined), project: project?.id ?? null },
  );
  const stints = sessions.flatMap((session): Stint | [] => {
    const exchanges = readExchanges(db, session, { since, until });
    const deliveries = readDeliveries(db, session, { since, until });
    const hasWork = exchanges.some(({ edits }) => edits.length > 0) || deliveries.commits.length > 0;
    // A script that only asks questions did nothing that anyone would report.
    if (!hasWork && (!session.interactive || listRequests(exchanges).length === 0)) return [];
    const isWhole = Date.parse(session.startedAt) >= since && Date.parse(session.endedAt) <= until;
    return { session, exchanges, isWhole, ...deliveries };
  });
  const projects = listGroups(stints, ({ session }) => session.projectId).map((own) => recapProject(app, own));
  const languages = listGroups(stints, ({ exchanges }) => detectLanguage(exchanges)).sort(
    (a, b) => b.length - a.length,
  );
  return {
    since,
    until,
    language: languages[0] ? detectLanguage(languages[0][0].exchanges) : 'en',
    projects: projects.sort((a, b) => b.sessions.length - a.sessions.length),
  };
}

function recapProject({ db, env }: App, stints: [Stint, ...Stint[]]): ProjectRecap {
  const [
    {
      session: { project, projectId, projectName },
    },
  ] = stints;
  const checkout = project === null ? undefined : findCheckout(project, env.userHome);
  const repository = checkout && new Repository(env, checkout, GIT_PATIENCE_MS);
  // The sessions of one topic branch are one piece of work.
  const topics = listGroups(stints, ({ session: { branch, id } }) =>
    branch && !isTrunk(checkout, branch) ? branch : id,
  );
  return {
    project,
    projectId,
    projectName,
    sessions: stints.map(({ session }) => session),
    topics: topics.flatMap((topic) => describeTopic(db, topic, repository) ?? []),
  };
}
