import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../src/server/database/open.ts';
import { eventually } from '../support/wait.ts';
import { clientOf, startReplica, testServer } from './support.ts';

const APPROVER = 'U012AB3CD';

/** A team whose Slack is a mock on loopback. */
async function withSlack(server = {}) {
  const mock = { calls: [], isDown: false };
  const listener = createServer((request, response) => {
    void json(request).then((body: object) => {
      if (!mock.isDown)
        mock.calls.push({ method: request.url.slice(1), authorization: request.headers.authorization, ...body });
      response.end(
        JSON.stringify(
          mock.isDown ? { ok: false, error: 'service_unavailable' } : { ok: true, channel: 'C1', ts: '1.5' },
        ),
      );
    });
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void listener.close());
  const slack = {
    botToken: 'bot',
    signingSecret: randomUUID(),
    channel: '#agents',
    api: `http://127.0.0.1:${listener.address().port}`,
  };
  const team = await testServer({ slack });
  await team.setPolicy({ rules: { publish: 'ask' }, server: { waitSeconds: 0, ...server } });
  const approver = await team.member('on-call', 'approver', { slackUser: APPROVER });

  function click(action, { user = APPROVER, secret = slack.signingSecret, age = 0 } = {}) {
    const payload = JSON.stringify({
      type: 'block_actions',
      user: { id: user },
      channel: { id: 'C1' },
      actions: [action],
    });
    const [body, time] = [new URLSearchParams({ payload }).toString(), String(Math.floor(Date.now() / 1000) - age)];
    return clientOf(team.url, undefined).post('/v1/slack/actions', body, {
      'content-type': 'application/x-www-form-urlencoded',
      'x-slack-request-timestamp': time,
      'x-slack-signature': `v0=${createHmac('sha256', secret).update(`v0:${time}:${body}`).digest('hex')}`,
    });
  }
  const sent = (method) => eventually(() => mock.calls.find((call) => call.method === method) ?? expect.unreachable());
  return { ...team, mock, slack, approver, click, sent };
}

const buttonsOf = ({ blocks }) => blocks.find(({ type }) => type === 'actions')?.elements ?? [];

test('a request is posted once, approved by a signed click, and then rewritten', async () => {
  const team = await withSlack();
  await startReplica(team.database, { slack: team.slack });
  await team.agent.shell('npm publish');
  const message = await team.sent('chat.postMessage');
  expect(message).toMatchObject({ channel: '#agents', authorization: 'Bearer bot' });
  const [approve, deny] = buttonsOf(message);

  expect((await team.click(approve)).status).toBe(200);
  const update = await team.sent('chat.update');
  expect([update.channel, update.ts, buttonsOf(update)]).toEqual(['C1', '1.5', []]);
  expect(JSON.stringify(update)).toContain('Approved by on-call');
  await team.click(deny);
  expect((await team.sent('chat.postEphemeral')).text).toContain('already been answered');
  expect((await team.agent.shell('npm publish')).decision).toBe('pass');
  expect(team.mock.calls.filter(({ method }) => method === 'chat.postMessage')).toHaveLength(1);
});

test("a click counts only with Slack's fresh signature, and from an approver", async () => {
  const team = await withSlack();
  await team.agent.shell('npm publish');
  const [approve] = buttonsOf(await team.sent('chat.postMessage'));
  expect((await team.click(approve, { secret: 'another' })).status).toBe(401);
  expect((await team.click(approve, { age: 600 })).status).toBe(401);
  expect((await team.agent.post('/v1/slack/actions', 'payload={}')).status).toBe(401);
  await team.click(approve, { user: 'U999' });
  expect(await team.sent('chat.postEphemeral')).toMatchObject({
    user: 'U999',
    text: expect.stringContaining('not an approver'),
  });
  await team.admin.delete(`/v1/tokens/${team.approver.id}`);
  await team.click(approve);
  expect(await team.pending()).toHaveLength(1);
});

test('markup in a command stays text', async () => {
  const team = await withSlack();
  const command = 'npm publish # <!channel> <https://example.com|click> ``` *bold* :x: &amp; \u202e';
  await team.agent.shell(command, { cwd: '/home/dev/<!here>' });
  const message = await team.sent('chat.postMessage');
  const literals = [];
  const rest = JSON.stringify(message, (_key, value) => (value?.type === 'text' ? literals.push(value.text) : value));
  expect(literals).toContain(command.replace('\u202e', String.raw`\u{202e}`));
  expect(rest).not.toMatch(/<!|example|mrkdwn/);
});

test('a call too long to show cannot be approved there, and an expired one loses its buttons', async () => {
  const team = await withSlack({ approvalMinutes: 0.04 });
  await team.agent.shell(`npm publish; echo ${'word '.repeat(700)}; rm -rf src`);
  expect(buttonsOf(await team.sent('chat.postMessage'))).toMatchObject([{ action_id: 'deny' }]);
  expect(JSON.stringify(await team.sent('chat.update'))).toContain('Nobody answered');
});

test('a request is posted once Slack is back', async () => {
  const team = await withSlack();
  team.mock.isDown = true;
  expect((await team.agent.shell('npm publish')).decision).toBe('deny');
  await eventually(() => expect(team.log).toEqual([expect.stringContaining('service_unavailable')]));
  team.mock.isDown = false;
  // In place of waiting for the lease to run out.
  const { sql: db } = await openDatabase(team.database);
  await db.updateTable('approvals').set({ slack_lease: Date.now() }).execute();
  await db.destroy();
  expect(buttonsOf(await team.sent('chat.postMessage'))).toHaveLength(2);
});
