import { createHmac, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { deliver } from '../../src/notify/deliver.ts';
import { Outbox } from '../../src/notify/outbox.ts';
import { desktopCommand } from '../../src/notify/targets.ts';
import { testHome } from '../support/home.ts';
import { playAgent, setPolicy } from '../support/hook.ts';
import { HANG, loopbackServer } from '../support/loopback.ts';
import { eventually, isRunning } from '../support/wait.ts';

const ALL = ['attention', 'finished', 'denial', 'approval', 'gave-up'];
const KEY = Buffer.from('a made-up signing key');
const TOKEN = ['ghp', 'Zx8Kq2Lm9Pw4Rt7Yv1Bn6Cd3Fg5Hj0Ss2Ue4'].join('_');
const env = { SECRET: `whsec_${KEY.toString('base64')}`, ROUTING: 'routing-key' };
const commands = [
  { match: 'refused', decision: 'deny' },
  { match: 'doubtful', decision: 'ask' },
];

const webhook = (url, on = ALL) => ({ type: 'webhook', url, secretEnv: 'SECRET', on });

async function notifying(notify, options = {}, policy = {}) {
  const home = testHome();
  await setPolicy(home, { notify, commands, ...policy });
  return { home, agent: playAgent(home, { env, ...options }) };
}

function filesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

test('each occasion is sent once, in order and signed, and nothing else is', async () => {
  const { url, requests } = await loopbackServer();
  const { agent } = await notifying(
    [webhook(url)],
    {},
    { handlers: { SubagentStop: [{ command: 'exit 2' }] }, gates: { stopTries: 1 } },
  );
  await agent.shell('ls');
  await agent.shell('refused');
  await agent.shell('doubtful');
  await agent.fire('Notification', { notification_type: 'auth_success' });
  await agent.fire('Notification', { notification_type: 'idle_prompt', message: 'Waiting' });
  for (const _ of [1, 2]) await agent.fire('SubagentStop');
  await agent.stop();
  await eventually(() =>
    expect(requests.map(({ json }) => json.type)).toEqual(['denial', 'approval', 'attention', 'gave-up', 'finished']),
  );
  const [{ headers, text, json }] = requests;
  expect(json).toMatchObject({ id: headers['webhook-id'], title: 'claude in app was refused', call: 'refused' });
  const signature = createHmac('sha256', KEY)
    .update(`${json.id}.${headers['webhook-timestamp']}.${text}`)
    .digest('base64');
  expect(headers['webhook-signature']).toBe(`v1,${signature}`);
});

test('a command stays text in each target, without its secrets', async () => {
  const { url, requests } = await loopbackServer();
  const targets = [
    { type: 'slack', urlEnv: 'SLACK' },
    { type: 'pagerduty', url: `${url}/pagerduty`, routingKeyEnv: 'ROUTING' },
    { type: 'desktop' },
  ];
  const { home } = await notifying(targets.map((target) => ({ ...target, on: ['denial'] })));
  home.write({ 'bin/show.sh': '#!/bin/sh\nprintf "%s\\0" "$@" >"$HOME/shown"' });
  symlinkSync('show.sh', join(home.project, 'bin/notify-send'));
  const agent = playAgent(home, {
    env: { ...env, SLACK: `${url}/slack`, PATH: `${home.project}/bin:${home.env.PATH}` },
  });
  const text = String.raw`refused '<!channel> <a href="x">*y*</a> $(touch z) \n'`;
  await agent.shell(`${text} ${TOKEN}`);
  await eventually(() => expect([requests.length, home.read('../../shown').split('\0').length]).toEqual([2, 5]));

  const sent = Object.fromEntries(requests.map(({ path, json }) => [path, json]));
  const call = expect.stringContaining(`${text} [redacted`);
  expect(sent['/slack'].blocks[0].elements.at(-1)).toEqual({
    type: 'rich_text_preformatted',
    elements: [{ type: 'text', text: call }],
  });
  expect(sent['/slack'].text).toBe('claude in app was refused');
  expect(sent['/pagerduty']).toMatchObject({
    routing_key: 'routing-key',
    event_action: 'trigger',
    payload: { source: home.project, severity: 'warning', custom_details: { call } },
  });
  const shown = home.read('../../shown').split('\0');
  expect(shown.slice(1, 4)).toEqual([
    '--',
    'claude in app was refused',
    expect.stringContaining(String.raw`&lt;a href="x"&gt;*y*&lt;/a&gt; $(touch z) \\n`),
  ]);
  expect(JSON.stringify([sent, shown])).not.toContain(TOKEN);
  for (const platform of ['darwin', 'win32']) {
    const { words } = desktopCommand({ title: 'a', call: text }, platform);
    expect(words.filter((word) => word.includes('touch'))).toEqual(platform === 'darwin' ? [text] : []);
  }
});

describe.each(['webhook', 'slack', 'pagerduty'])('delivery to %s', (type) => {
  const pace = { attemptSeconds: 1, firstWait: 20, longestWait: 100, patience: 60_000 };

  async function delivering(replies, count = 1) {
    const { url, requests } = await loopbackServer((_request, index) => replies[index] ?? '');
    const outbox = new Outbox(join(testHome({}, { git: false }).base, 'outbox'));
    for (let index = 0; index < count; index++)
      outbox.add({ id: randomUUID(), type: 'denial', time: new Date().toISOString(), title: 'a' });
    await deliver({ folder: outbox.folder, target: { type, url, secretEnv: 'SECRET' }, env }, pace);
    expect(outbox.waiting()).toEqual([]);
    return { requests, trouble: outbox.trouble.read() };
  }

  test('outlasts errors and a timeout, and heeds Retry-After', async () => {
    const { requests, trouble } = await delivering([
      { status: 503 },
      HANG,
      { status: 429, headers: { 'retry-after': '1' } },
      '\0 garbage',
    ]);
    expect([requests.length, new Set(requests.map(({ text }) => text)).size, trouble]).toEqual([4, 1, undefined]);
    expect(requests[3].time - requests[2].time).toBeGreaterThanOrEqual(990);
  });

  test('reports a refusal, and goes on to the next', async () => {
    const { requests, trouble } = await delivering([{ status: 400 }], 2);
    expect([requests.length, trouble]).toEqual([
      2,
      `A ${type} notification was not delivered: it was answered with status 400.`,
    ]);
  });
});

test('the person hears of a missing variable or program, and the notice waits for the variable', async () => {
  const { url, requests } = await loopbackServer();
  const { home } = await notifying([webhook(url), { type: 'desktop', on: ['denial'] }]);
  const bare = playAgent(home, { env: { PATH: '/nowhere' } });
  expect((await bare.shell('refused')).message).toContain('wait for SECRET');
  const agent = playAgent(home, { env });
  await eventually(async () => expect((await agent.shell('ls')).message).toContain('notify-send is not installed'));
  await eventually(() => expect(requests).toHaveLength(1));
});

test('the agent waits for no target, and nothing is lost when the daemon and the sender are killed', async () => {
  let isUp = false;
  const delivered = [];
  const { url, requests } = await loopbackServer(({ json }) => (isUp ? String(delivered.push(json.call)) : HANG));
  const { home, agent } = await notifying([webhook(url)], { relay: true });
  await agent.shell('ls');
  const daemon = Number(/\bpid\D+(\d+)/i.exec(home.gatehook('daemon', 'status').stdout)[1]);
  const calls = ['refused 1', 'refused 2', 'refused 3'];
  for (const call of calls) expect((await agent.shell(call)).decision).toBe('deny');
  await eventually(() => expect(requests.length).toBeGreaterThan(0));

  const queued = filesUnder(join(home.locations.state, 'outbox'));
  expect(queued.map((path) => readFileSync(path, 'utf8')).join()).not.toContain(env.SECRET);
  const sender = Number(
    readFileSync(
      queued.find((path) => path.endsWith('sender')),
      'utf8',
    ),
  );
  for (const pid of [daemon, sender]) process.kill(pid, 'SIGKILL');
  await eventually(() => expect([daemon, sender].filter(isRunning)).toEqual([]));
  isUp = true;
  await agent.shell('ls');
  await eventually(() => expect(delivered).toEqual(calls));
});
