import { expect, test } from 'vitest';
import { eventually } from '../support/wait.ts';
import { HEADLESS, testServer } from './support.ts';

async function asking(server = {}) {
  const team = await testServer();
  await team.setPolicy({ rules: { publish: 'ask' }, server: { waitSeconds: 0, ...server } });
  return team;
}

test('an approval covers one exact call, once, and records who gave it', async () => {
  const team = await asking();
  const command = 'rm -rf src && npm publish';
  const held = await team.agent.shell(command);
  await team.agent.shell(command);
  const [request, ...others] = await team.pending();
  expect(others).toEqual([]);
  expect(request).toMatchObject({
    machine: 'laptop',
    call: command,
    rule: 'publish',
    effects: expect.arrayContaining(['Delete /home/dev/shop/src']),
  });
  expect(held).toMatchObject({
    decision: 'deny',
    text: expect.stringMatching(`request ${request.id}.*repeat this exact call`),
  });

  expect((await team.agent.post(`/v1/approvals/${request.id}/decision`, { decision: 'approve' })).status).toBe(403);
  await team.decide(request.id, 'approve');
  expect((await team.agent.shell(`${command} --tag next`)).decision).toBe('deny');
  expect((await team.agent.shell(command, { cwd: '/home/dev/blog' })).decision).toBe('deny');
  expect((await (await team.member('laptop', 'agent')).shell(command)).decision).toBe('deny');

  const replies = await Promise.all(Array.from({ length: 8 }, () => team.agent.shell(command)));
  const passed = replies.filter(({ decision }) => decision === 'pass');
  expect(passed).toHaveLength(1);
  expect((await team.admin.get(`/v1/events/${passed[0].id}`)).body).toMatchObject({
    approval: 'granted',
    approver: 'reviewer',
    request: request.id,
  });
  expect((await team.agent.get(`/v1/approvals/${request.id}`)).body).toMatchObject({
    state: 'used',
    approver: 'reviewer',
  });
});

test('only the first answer counts', async () => {
  const team = await asking();
  await team.agent.shell('npm publish');
  const [{ id }] = await team.pending();
  const answers = await Promise.all(
    ['deny', 'approve', 'deny', 'approve'].map((decision) => team.decide(id, decision)),
  );
  expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409, 409, 409]);
  expect((await team.agent.get(`/v1/approvals/${id}`)).body.state).toBe(
    answers.find(({ status }) => status === 200).body.state,
  );
});

test('a denied call is told why, and repeating it troubles nobody', async () => {
  const team = await asking();
  await team.agent.shell('npm publish');
  await team.decide((await team.pending())[0].id, 'deny', 'Not before Monday');
  expect(await team.agent.shell('npm publish', {}, HEADLESS)).toMatchObject({
    decision: 'deny',
    text: expect.stringContaining('reviewer denied it: "Not before Monday"'),
  });
  expect(await team.pending()).toEqual([]);
});

test.each([false, true])('an expired request lets nothing through (approved first: %s)', async (isApproved) => {
  const team = await asking({ approvalMinutes: isApproved ? 60 : 0.001 });
  const resume = () => team.agent.shell('npm publish', { tool_use_id: 'call-1' }, HEADLESS);
  const id = /request (\w+)/.exec((await resume()).text)[1];
  await team.setPolicy({ rules: { publish: 'ask' }, server: { approvalMinutes: 0.001 } });
  if (isApproved) expect((await team.decide(id, 'approve')).status).toBe(200);
  await eventually(async () => expect((await team.agent.get(`/v1/approvals/${id}`)).body.state).toBe('expired'));
  expect((await team.decide(id, 'approve')).status).toBe(409);
  expect(await resume()).toMatchObject({ decision: 'deny', text: expect.stringContaining('has expired') });
  expect(await team.agent.shell('npm publish', {}, HEADLESS)).toMatchObject({
    decision: 'defer',
    text: expect.not.stringContaining(id),
  });
});

test('a call that cannot be deferred goes ahead if it is approved while it waits', async () => {
  const team = await asking({ waitSeconds: 25 });
  const reply = team.agent.shell('npm publish');
  await eventually(async () => team.decide((await team.pending())[0].id, 'approve'));
  expect((await reply).body).toEqual({});
});

test('a call is deferred only where Claude Code is certain to hold it', async () => {
  const { agent } = await asking();
  const decisionFor = async (client, fields = {}) =>
    (await agent.shell('npm publish', fields, client ? { 'gatehook-client': client } : {})).decision;
  const clients = {
    'claude-code_2-1-358_harness;sdk-cli;': 'defer',
    'claude-code_2-2-0_harness;sdk-cli;': 'defer',
    'claude-code_2-1-200_harness;sdk-cli;': 'deny',
    'claude-code_2-1-358_harness;cli;': 'deny',
    'claude-code_2-1-358_harness;sdk-cli;1': 'deny',
    'claude-code_2-1-358_harness;sdk-cli': 'deny',
    ';;': 'deny',
    '': 'deny',
  };
  for (const [client, decision] of Object.entries(clients)) expect(await decisionFor(client), client).toBe(decision);
  expect(await decisionFor(HEADLESS['gatehook-client'], { agent_id: 'subagent' })).toBe('deny');
});

test('an approval never lifts a deny', async () => {
  const team = await asking();
  expect(await team.agent.shell('npm publish; rm -rf ~')).toMatchObject({ decision: 'deny', rule: 'catastrophic' });
  expect(await team.pending()).toEqual([]);
});

test('what was shown is what is approved, and Codex may fire twice for it', async () => {
  const team = await asking();
  const call = {
    fingerprint: 'f',
    agent: 'codex',
    cwd: '/a',
    call: 'ls',
    rule: 'x',
    reason: '',
    effects: [],
    wait: false,
    callId: 'c',
    tool: 'Bash',
  };
  const claim = async (fields = {}) => (await team.agent.post('/v1/approvals', { ...call, ...fields })).body;
  await team.decide((await claim()).id, 'approve');
  const states = [];
  for (const fields of [{ call: 'rm -rf src' }, {}, { tool: 'apply_patch' }, { tool: 'apply_patch' }])
    states.push((await claim(fields)).state);
  expect(states).toEqual(['waiting', 'granted', 'granted', 'waiting']);
});
