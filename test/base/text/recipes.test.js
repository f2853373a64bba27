import { expect, test } from 'vitest';
import { isCheckOrBuild, listRecipes } from '../../../src/core/base/text/shell/recipes.ts';

const lastOf = (line) => listRecipes(line, '/code/shop').at(-1);

test.each([
  ['cd /code/shop/web/ && pnpm test 2>&1 | tail', 'cd web && pnpm test'],
  ['cd /code/shop && pnpm test', 'pnpm test'],
  ['cd ./apps && cd "my app" && make', 'cd "apps/my app" && make'],
  ['cd web && pnpm build && cd .. && make', 'make'],
  ['(cd web && pnpm test)', 'cd web && pnpm test'],
  ['(cd web && pnpm build) && make', 'make'],
  ['cd .worktrees/cart/web && make', 'cd web && make'],
  ['cd ../api && make', 'cd ../api && make'],
  ['source .venv/bin/activate && export CI=1 && pytest', 'source .venv/bin/activate && export CI=1 && pytest'],
  ['pnpm fmt && pnpm lint && pnpm test', 'pnpm test'],
  ['rm -rf dist && npm run db:reset && npm test', 'npm test'],
  ['pnpm build || npm run build', 'npm run build'],
  ['npm run build && git push', 'git push'],
])('the last command of %j is repeated by %j', (line, recipe) => {
  expect(lastOf(line).line).toBe(recipe);
});

test.each([
  ['uv run pytest -q', true],
  ['./gradlew test', true],
  ['cargo build --release', true],
  ['make', true],
  ['make gen-docs', true],
  ['npm publish', false],
  ['make build deploy', false],
  ['npm run build:release', false],
  ['docker build --push .', false],
  ['./deploy.sh staging && npm test', false],
  ['npm test -- --help', false],
  ['ssh -G -- example.com', false],
  ['cd /code/blog && npm test', false],
])('%j is a check or a build of this project: %s', (line, expected) => {
  expect(isCheckOrBuild(lastOf(line))).toBe(expected);
});
