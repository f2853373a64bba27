// The steps of `setup` that download something, spend tokens or change a file outside aml's home.
import type { Agent } from '../../core/agents/kit/agent.ts';
import { applyChanges, checkInstallation, planChanges } from '../../core/agents/set-up/install.ts';
import { writeSetting } from '../../core/base/config/edit-config.ts';
import { DEFAULT_MODEL } from '../../core/base/config/settings.ts';
import type { Environment } from '../../core/base/environment.ts';
import { showUrl } from '../../core/base/network.ts';
import { DEFAULT_MODEL_MEGABYTES } from '../../core/models/embed/catalogue.ts';
import { DownloadError } from '../../core/models/embed/download.ts';
import { findReadyModel, findSource } from '../../core/models/embed/find-model.ts';
import { prepareModel } from '../../core/models/embed/prepare-model.ts';
import { checkRuntime } from '../../core/models/embed/runtime.ts';
import type { App } from '../../core/store/app.ts';
import { findLikelyWriter } from '../../core/upkeep/first-day/find-agents.ts';
import { forgetSetup, recordSetup } from '../../core/upkeep/first-day/record.ts';
import { addSchedule, checkSchedule, DEFAULT_TIME } from '../../core/upkeep/schedule/schedule.ts';
import { say } from '../../tui/language.ts';
import { shortenPath } from '../format.ts';
import { printNote } from '../output.ts';
import { createBars } from '../progress.ts';
import type { Walk } from './walk.ts';

export async function offerModel(app: App, walk: Walk): Promise<void> {
  const name = { step: 'model' } as const;
  if (!walk.options.model) return walk.note(name, 'declined');
  if (findReadyModel(app)) return walk.note(name, 'already');
  const model = app.config['embedding.model'];
  const size = model === DEFAULT_MODEL ? `${DEFAULT_MODEL_MEGABYTES} MB` : model;
  const fetchFrom = (env: Environment): Promise<unknown> => {
    const bars = createBars();
    const label = say('Downloading', '正在下载');
    return prepareModel(env, findSource(app, model), (file, bytes, total) =>
      bars.update(`${label} ${file}`, bytes, total),
    ).finally(bars.clear);
  };
  await walk.offer(name, {
    about: [
      say(
        `A local model (${size}) searches by meaning and across languages,\nand finds more of your rules.`,
        `本地模型（${size}）可以按语义、跨语言搜索，也能发现更多规则。`,
      ),
    ],
    question: say('Download it?', '现在下载？'),
    async run() {
      checkRuntime();
      try {
        return await fetchFrom(app.env);
      } catch (error) {
        const mirror = app.config['embedding.mirror'];
        if (!(error instanceof DownloadError) || !mirror) throw error;
        printNote(say(error.message, `连不上模型仓库。（${error.message}）`));
        printNote(say(`A third party keeps a mirror at ${showUrl(mirror)}.`, `有一个第三方镜像：${showUrl(mirror)}`));
        if (!(await walk.agrees(say('Try the mirror?', '改从镜像下载？')))) return false;
        // The token is for the hub alone.
        return fetchFrom({ ...app.env, variables: { ...app.env.variables, HF_ENDPOINT: mirror, HF_TOKEN: undefined } });
      }
    },
  });
}

/** Returns the agent that has just become the writer. */
export async function offerWriter(app: App, walk: Walk, named: Agent | undefined): Promise<string | undefined> {
  const current = app.config['llm.agent'];
  if (named ? named.name === current : current || app.config['llm.url'])
    return void walk.note({ step: 'writer', agent: current || undefined }, 'already');
  const agent = named ?? findLikelyWriter(app);
  if (!agent) return undefined;
  const name = { step: 'writer', agent: agent.name } as const;
  const tokens = app.config['llm.max_tokens'].toLocaleString('en');
  let isSet = false;
  await walk.offer(name, {
    about: [
      say(
        `${agent.label} can judge and word what aml learns. It gets excerpts of your\nhistory, under your own sign-in, and spends at most ${tokens} tokens a run.`,
        `${agent.label} 可以判断并润色 aml 学到的内容。它使用你自己的账号，\n会收到你的历史片段，每次最多消耗 ${tokens} 个 token。`,
      ),
    ],
    question: say('Use it as the writer?', '让它来撰写？'),
    isUsual: false,
    isAgreed: named !== undefined,
    run() {
      recordSetup(app, name);
      writeSetting(app.paths.config, 'llm.agent', agent.name);
      isSet = true;
    },
  });
  return isSet ? agent.name : undefined;
}

export function offerInstall(app: App, walk: Walk, agent: Agent): Promise<void> {
  const name = { step: 'install', agent: agent.name } as const;
  return walk.attempt(name, () => {
    const state = checkInstallation(app, agent);
    if (state === 'current') return walk.note(name, 'already');
    const files = planChanges(app, agent, 'install').map(({ file }) => `  ${shortenPath(app.env, file)}`);
    return walk.offer(name, {
      about: [
        agent.listEntries?.(app).every(({ type }) => type === 'json')
          ? say(
              `${agent.label} gets tools to search and store memories, but no context at the\nstart of a session. They need an entry in:`,
              `${agent.label} 会得到搜索和保存记忆的工具，但会话开始时不会自动带上记忆。需要写入：`,
            )
          : say(
              `${agent.label} gets its memory however you start it, through entries in:`,
              `无论怎样启动，${agent.label} 都能带上记忆。需要写入：`,
            ),
        ...files,
      ],
      question: say(`Set up ${agent.label}?`, `设置 ${agent.label}？`),
      run() {
        // A running agent may have written its settings while the question waited.
        const changes = planChanges(app, agent, 'install');
        if (state === 'absent') recordSetup(app, name);
        applyChanges(app, agent, changes);
      },
    });
  });
}

export async function offerSchedule(app: App, walk: Walk): Promise<void> {
  const name = { step: 'schedule' } as const;
  if (!walk.options.schedule) return walk.note(name, 'declined');
  const state = await checkSchedule(app);
  if (state === 'current') return walk.note(name, 'already');
  await walk.offer(name, {
    about: [
      say(
        `Each night at ${DEFAULT_TIME}, aml learns from the day and tidies up.`,
        `每晚 ${DEFAULT_TIME}，aml 会学习当天的内容并整理记忆。`,
      ),
    ],
    question: say('Schedule that?', '加入定时任务？'),
    async run() {
      if (state === 'absent') recordSetup(app, name);
      await addSchedule(app).catch((error) => {
        // On a machine without a scheduler, `--undo` would fail on it too.
        if (state === 'absent') forgetSetup(app, name);
        throw error;
      });
    },
  });
}
