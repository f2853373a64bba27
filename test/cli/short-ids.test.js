import { expect, test } from 'vitest';
import { user, writeSession } from '../helpers/claude.js';
import { createHome } from '../helpers/home.js';

test('the ids that a hit prints open that hit, where ids begin alike', () => {
  const home = createHome();
  const prompts = ['count the aardvarks', 'feed the badgers', 'wash the camels'];
  const records = prompts.map((text, at) => user(text, { uuid: `msg_0000000000${at}abcdefghijklmnop` }));
  writeSession(home, records, { session: 'session_a4283f00-1111-2222' });
  home.ok(['ingest']);
  const [, session, message] = /^(\S+) .* message (\S+)$/m.exec(home.ok(['search', 'camels']));
  expect([session, message]).toEqual(['session_a4283f00', 'msg_00000000002ab']);
  const { timeline } = home.json(['show', session, '--around', message, '--radius', '1']);
  expect(timeline.map(({ text }) => text)).toEqual(prompts.slice(1));
  expect(home.run(['show', session, '--around', 'msg_0000'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/More than one message.*Give more of it: msg_/s),
  });
});
