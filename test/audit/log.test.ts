import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { appendRecord, auditFolder, LogReader, segments } from '../../src/audit/log.ts';
import { BIN, testHome } from '../support/home.ts';
import { playAgent, setPolicy } from '../support/hook.ts';
import { eventually } from '../support/wait.ts';

const logOf = (home, ...flags) => JSON.parse(home.gatehook('log', '--format', 'json', ...flags).stdout);
const record = (id) => ({ v: 1, id: String(id) });

async function playTurn(home) {
  const agent = playAgent(home);
  await agent.prompt('PRIVATE prompt');
  await agent.write('a.txt', 'PRIVATE content');
  await agent.call('Bash', { command: "cat > b.txt <<'EOF'\nPRIVATE here-document\nEOF" }, () => {}, {
    stdout: 'PRIVATE output',
  });
  await agent.shell('git commit -am a');
  return readFileSync(join(auditFolder(home.locations), '000001.jsonl'), 'utf8');
}

test('every event is recorded, privately, without prompts, contents or output', async () => {
  const home = testHome();
  await setPolicy(home, { gates: { commit: ['cat a.txt; false'] } });
  expect(await playTurn(home)).not.toContain('PRIVATE');
  const records = logOf(home);
  expect(new Set(records.map(({ id }) => id)).size).toBe(6);
  expect(records[1].actions).toEqual([{ kind: 'write', path: join(home.project, 'a.txt'), bytes: 15 }]);
  expect(logOf(home, '--decision', 'deny')).toMatchObject([
    { rule: 'commit-gate', policy: expect.stringMatching(/^\w{12}$/), actions: [{ command: 'git commit -am a' }] },
  ]);
  expect(logOf(home, '--grep', 'b.txt', '--since', '1h', '-n', '1')).toMatchObject([{ moment: 'after-tool' }]);
  expect(logOf(home, '--agent', 'codex')).toEqual([]);
  for (const name of readdirSync(home.locations.state, { recursive: true, encoding: 'utf8' })) {
    expect([name, statSync(join(home.locations.state, name)).mode & 0o077]).toEqual([name, 0]);
  }
});

test('a trusted policy can ask for more', async () => {
  const home = testHome();
  await setPolicy(home, { audit: { include: ['prompts', 'contents', 'output'] } });
  const text = await playTurn(home);
  for (const kind of ['prompt', 'content', 'here-document', 'output']) expect(text).toContain(`PRIVATE ${kind}`);
});

test('rotation drops only the oldest files, and a reader follows across them', () => {
  const { locations } = testHome({}, { git: false });
  const reader = new LogReader(locations);
  const seen = [];
  for (let id = 0; id < 50; id++) {
    appendRecord(locations, record(id), { segmentBytes: 85, segments: 3 });
    if (id % 7 === 0) seen.push(...reader.added());
  }
  expect(seen).toEqual(Array.from({ length: 50 }, (_, id) => record(id)));
  expect(segments(locations)).toEqual([8, 9, 10]);
  expect(new LogReader(locations).latest(() => true, 7)).toEqual(seen.slice(-7));
});

test('a record cut short by a full disk does not take the next one with it', () => {
  const { locations } = testHome({}, { git: false });
  appendRecord(locations, record(1));
  appendFileSync(join(auditFolder(locations), '000001.jsonl'), '{"v":1,"id":"2","ti');
  appendRecord(locations, record(3));
  expect(new LogReader(locations).added()).toEqual([record(1), record(3)]);
});

test('parallel processes lose and tear nothing, and --follow shows it all', async () => {
  const home = testHome();
  await playAgent(home).start();
  const options = { cwd: home.project, env: home.env };
  const follower = spawn(process.execPath, [BIN, 'log', '--follow', '--format', 'json'], options);
  onTestFinished(() => void follower.kill());
  let followed = '';
  follower.stdout.on('data', (chunk) => (followed += chunk));
  const commands = Array.from({ length: 12 }, (_, index) => `echo ${String(index % 10).repeat(9000)} ${index}`);
  await Promise.all(
    commands.map((command) => {
      const hook = spawn(process.execPath, [BIN, 'hook', 'claude'], options);
      hook.stdin.end(JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } }));
      return once(hook, 'close');
    }),
  );
  await eventually(() => {
    const records = followed
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => JSON.parse(line));
    expect(new Set(records.map(({ actions }) => actions[0].command))).toEqual(new Set(commands));
  });
});

test('--replay shows what a changed policy would alter, not what the changed disk would', async () => {
  const home = testHome({ 'gatehook.yaml': 'commands: [{ match: old, decision: ask }]' });
  home.write({ 'draft.md': 'the only copy' });
  const agent = playAgent(home);
  for (const command of ['old', 'pnpm add zod', 'ls']) await agent.shell(command);
  const { rule } = await agent.shell('rm draft.md');
  rmSync(join(home.project, 'draft.md'));
  const replayed = () =>
    logOf(home, '--replay').map(({ record, was, now }) => `${record.actions[0].command}: ${was} ${now}`);
  expect(replayed()).toEqual([]);
  home.write({ 'gatehook.yaml': 'commands: [{ match: pnpm add, decision: deny }]' });
  expect(replayed()).toEqual(['old: ask pass', 'pnpm add zod: pass deny']);
  home.write({ 'gatehook.yaml': `commands: [{ match: old, decision: ask }]\nrules: { ${rule}: off }` });
  expect(replayed()).toEqual(['rm draft.md: ask pass']);
});
