import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Approvals } from '../../src/engine/approvals.ts';
import { loadPolicy } from '../../src/engine/load-policy.ts';
import { teamPolicyFile } from '../../src/team/membership.ts';
import { findProject } from '../../src/workspace/project.ts';
import { testServer } from '../server/support.ts';
import { testHome, writeFiles } from '../support/home.ts';
import { playAgent, setPolicy } from '../support/hook.ts';
import { eventually } from '../support/wait.ts';
import { cli, memberHome } from './support.ts';

const HEADLESS = {
  AI_AGENT: 'claude-code_2-1-358_harness',
  CLAUDE_CODE_ENTRYPOINT: 'sdk-cli',
  CLAUDE_CODE_SESSION_ATTENDED: '0',
};

const HOOK_ASKS = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'ask' } };

async function under(policy, files = {}) {
  const team = await testServer();
  await team.setPolicy({ ...policy, server: { waitSeconds: 0, ...policy.server } });
  return { team, home: await memberHome(team, files) };
}

const LOOSE = {
  rules: { publish: 'off', 'force-push': 'off', 'protected-path': 'off', 'broad-kill': 'deny' },
  protect: { maxWriteBytes: 9_000_000 },
  secrets: { allowPaths: ['**'] },
  analysis: { exclude: ['**'], blockAt: 'critical' },
  checkpoints: { enabled: false },
  sandbox: { domains: ['example.com'] },
  audit: { include: [] },
  gates: { stop: ['true'], stopTries: 1 },
  server: { mayLoosen: ['rules', 'secrets'] },
};

test("neither a person nor a trusted project can loosen the team's policy, but both can tighten it", async () => {
  const { home } = await under({
    rules: { publish: 'deny' },
    audit: { include: ['prompts'] },
    gates: { stopTries: 5 },
  });
  const inForce = async () => (await loadPolicy(findProject(home.project), home.locations, true)).policy;
  const { rules: _rules, gates: _gates, ...before } = await inForce();
  writeFiles(home.locations.config, { 'gatehook.yaml': JSON.stringify(LOOSE) });
  await setPolicy(home, LOOSE);
  expect(await inForce()).toMatchObject({
    ...before,
    gates: { stopTries: 5, stop: [{ run: 'true' }, { run: 'true' }] },
  });

  const agent = playAgent(home);
  expect(await agent.shell('npm publish')).toMatchObject({
    decision: 'deny',
    message: expect.stringContaining('cannot be loosened'),
  });
  expect(await agent.shell('git push --force origin main')).toMatchObject({ decision: 'ask', message: undefined });
  expect((await agent.shell('pkill node')).decision).toBe('deny');
});

test('a team can leave a section open, except for the rules that it names', async () => {
  const { home } = await under({ rules: { publish: 'deny' }, server: { mayLoosen: ['rules'] } });
  await setPolicy(home, { rules: LOOSE.rules });
  const agent = playAgent(home);
  expect((await agent.shell('git push --force origin main')).decision).toBe('pass');
  expect((await agent.shell('npm publish')).decision).toBe('deny');
});

test('a team with no policy locks nothing', async () => {
  const home = await memberHome(await testServer());
  await setPolicy(home, { rules: { publish: 'off' } });
  expect(await playAgent(home).shell('npm publish')).toMatchObject({ decision: 'pass', message: undefined });
});

test.each([
  [{ rules: { publish: 'ask' } }, 'rm notes.txt && npm publish'],
  [{ commands: [{ match: 'make deploy', decision: 'ask' }] }, 'rm notes.txt && make deploy'],
  [{ protect: { paths: ['notes.txt'] } }, 'rm notes.txt'],
  [{ handlers: { PreToolUse: [{ command: `echo '${JSON.stringify(HOOK_ASKS)}'` }] } }, 'rm notes.txt'],
])("a local approval does not lift %j, and an approver's does", async (policy, command) => {
  const team = await testServer();
  const home = await memberHome(team);
  home.write({ 'notes.txt': 'the only copy\n' });
  const agent = playAgent(home, { agent: 'codex' });
  await agent.shell(command);
  const approvals = new Approvals(home.locations);
  approvals.grant(approvals.waiting()[0], 10);

  await team.setPolicy({ ...policy, server: { waitSeconds: 0 } });
  await cli(home, ['sync']);
  expect(await agent.shell(command)).toMatchObject({
    decision: 'deny',
    text: expect.stringContaining("team's approvers"),
  });
  expect(approvals.waiting()).toEqual([]);
  const [request] = await team.pending();
  expect(request).toMatchObject({
    agent: 'codex',
    call: command,
    effects: expect.arrayContaining([`Delete ${home.project}/notes.txt`]),
  });
  await team.decide(request.id, 'approve');
  expect((await agent.shell(command)).decision).toBe('pass');
  expect((await agent.shell(command)).decision).toBe('deny');
});

test('a headless Claude Code is deferred, and an interactive one is never asked in place of an approver', async () => {
  const { home } = await under({ rules: { publish: 'ask' } });
  const decisionWith = async (env) => (await playAgent(home, { env }).shell('npm publish')).decision;
  expect(await decisionWith(HEADLESS)).toBe('defer');
  expect(await decisionWith({ ...HEADLESS, CLAUDE_CODE_SESSION_ATTENDED: '1' })).toBe('deny');
  expect(JSON.parse((await cli(home, ['check', 'npm publish', '--format', 'json'])).stdout).decision).toBe('defer');
});

test('offline, the last policy holds, and what needs an approver is refused', async () => {
  const { home, team } = await under({ rules: { publish: 'ask', 'force-push': 'deny' } });
  await team.close();
  const agent = playAgent(home, { env: HEADLESS });
  expect(await agent.shell('ls')).toMatchObject({ stdout: '' });
  expect((await agent.shell('git push --force origin main')).decision).toBe('deny');
  expect(await agent.shell('npm publish')).toMatchObject({
    decision: 'deny',
    text: expect.stringContaining('cannot be reached'),
  });

  writeFileSync(teamPolicyFile(home.locations).path, '{');
  expect(await agent.shell('git push --force origin main')).toMatchObject({
    decision: 'deny',
    message: expect.stringContaining('damaged'),
  });
});

test('a new version arrives by itself', async () => {
  const { home, team } = await under({});
  await team.setPolicy({ rules: { publish: 'deny' } });
  const agent = playAgent(home);
  await eventually(async () => expect((await agent.shell('npm publish')).decision).toBe('deny'));
});

test('a call that a gate then refuses is not left waiting for `gatehook approve`', async () => {
  const home = testHome();
  await setPolicy(home, { gates: { commit: ['exit 1'] }, commands: [{ match: 'git commit', decision: 'ask' }] });
  expect((await playAgent(home).shell('git add . && git commit -m x')).decision).toBe('deny');
  expect(new Approvals(home.locations).waiting()).toEqual([]);
});

test('the approver sees what a script would run, and no approval outlasts an edit of it', async () => {
  const { home, team } = await under({ commands: [{ match: 'make deploy', decision: 'ask' }] });
  const agent = playAgent(home, { agent: 'codex' });
  const run = async (script) => {
    home.write({ 'go.sh': `#!/bin/sh\nset -e\n${script}\n` });
    return (await agent.shell('./go.sh')).decision;
  };
  await run('make deploy TO=staging');
  const [request] = await team.pending();
  expect(request.effects[0]).toBe('Run make deploy TO=staging');
  await team.decide(request.id, 'approve');
  expect([await run('make deploy TO=production'), await run('make deploy TO=staging')]).toEqual(['deny', 'pass']);

  await run('git push --force origin scratch');
  const approvals = new Approvals(home.locations);
  approvals.grant(approvals.waiting()[0], 10);
  expect([await run('git push --force origin main'), await run('git push --force origin scratch')]).toEqual([
    'deny',
    'pass',
  ]);
});
