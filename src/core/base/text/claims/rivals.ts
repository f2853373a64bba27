/** Choices of which a project, as a rule, makes one. Names are in lower case; `=` joins spellings of one choice. */
const TOOLS = [
  'npm pnpm yarn bun',
  'pip=pip3 uv poetry conda pipenv pdm',
  'jest vitest mocha jasmine',
  'pytest unittest',
  'playwright cypress selenium puppeteer',
  'webpack vite rollup esbuild parcel rspack turbopack',
  'eslint biome oxlint',
  'prettier biome dprint',
  'black ruff yapf',
  'flake8 ruff pylint',
  'mypy pyright',
  'maven gradle bazel',
  'react vue svelte angular',
  'redux zustand mobx jotai',
  'vuex pinia',
  'express fastify koa hono nestjs',
  'django flask fastapi',
  'prisma drizzle typeorm sequelize',
  'axios fetch',
  'requests httpx aiohttp',
  'moment dayjs date-fns luxon',
  'tailwind bootstrap sass=scss styled-components',
  'postgres=postgresql mysql mariadb sqlite mongodb=mongo dynamodb',
  'redis memcached valkey',
  'kafka rabbitmq sqs',
  'graphql grpc trpc',
  'docker podman',
  'terraform pulumi cloudformation',
  'nginx apache caddy traefik',
  'aws gcp azure 阿里云 腾讯云',
  'vercel netlify heroku',
  'github gitlab gitee bitbucket',
  'typescript javascript',
  'esm commonjs=cjs',
  'bash zsh fish powershell',
  'vim=neovim emacs vscode',
  'tabs=tab=制表符 spaces=空格',
  'camelcase snake_case kebab-case',
  'rebase squash',
];

const OTHERS = [
  'english=英文=英语 chinese=中文 japanese=日文=日语 spanish french german',
  '简体 繁体',
  'monday=周一=星期一 tuesday=周二=星期二 wednesday=周三=星期三 thursday=周四=星期四 friday=周五=星期五 saturday=周六=星期六 sunday=周日=星期日',
  'dark=深色 light=浅色',
  'single=单引号 double=双引号',
  'enabled=开启=启用 disabled=关闭=禁用',
  'true false',
  'before=之前 after=之后',
];

/** Each family's choices, and each choice's spellings. */
export const RIVALS: string[][][] = [...TOOLS, ...OTHERS].map((family) =>
  family.split(' ').map((one) => one.split('=')),
);

/** Every spelling of every tool. */
export const RIVAL_NAMES: ReadonlySet<string> = new Set(TOOLS.join(' ').split(/[ =]/));
