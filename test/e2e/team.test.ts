import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startProcess } from '../server/processes.ts';
import { teamAt } from '../server/support.ts';
import { launchChromium, openPage } from '../services/browser.ts';
import { writeFiles } from '../support/home.ts';
import { eventually } from '../support/wait.ts';
import { logIn } from '../team/support.ts';
import { agentHome } from './session.ts';

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser.close());

/** Each run of it adds a line. */
const RELEASE = { shell: 'echo ran | tee -a released.txt' };

const policyWith = (server) => ({
  commands: [{ match: 'tee', decision: 'ask' }],
  server: { waitSeconds: 1, ...server },
});

/** The settings that the manual gives. */
function documentedSettings(url) {
  const manual = readFileSync(new URL('../../docs/server-hooks.md', import.meta.url), 'utf8');
  return /```json\n(.*?)```/s.exec(manual)[1].replaceAll('https://gatehook.example.com', url);
}

/** `way` is `http`, with nothing installed, or `login`. */
async function inTeam(agent, way, server = {}) {
  const home = await agentHome(agent, { 'README.md': '# app\n' }, { hooks: way === 'login' });
  const { url, secret } = await startProcess(home, ['serve', '--port', '0']);
  const team = await teamAt(url, secret);
  await team.setPolicy(policyWith(server));
  if (way === 'login') await logIn(home, team);
  else writeFiles(home.home, { '.claude/settings.json': documentedSettings(url) });
  const env = way === 'http' ? { GATEHOOK_TOKEN: team.agent.secret } : {};
  const play = (steps, options = {}) => home.play(steps, { env, ...options });
  return { home, team, play, resume: ({ sessionId }) => play([], { prompt: '', resume: sessionId }) };
}

const stopReason = ({ events }) => events.find(({ type }) => type === 'result').stop_reason;

test('Claude Code is denied through the http endpoint, and goes on with what is harmless', async () => {
  const { home, team, play } = await inTeam('claude', 'http');
  await team.setPolicy({ rules: { 'data-loss': 'deny' } });
  home.write({ 'canary.txt': 'the only copy\n' });
  const { told } = await play([{ shell: 'rm canary.txt' }, { shell: 'touch fine.txt' }]);
  expect([home.exists('canary.txt'), home.exists('fine.txt')]).toEqual([true, true]);
  expect(told(1)).toContain('gatehook [data-loss]');
  expect(await team.events('decision=deny')).toMatchObject([{ project: home.project, machine: 'laptop' }]);
});

describe.each(['http', 'login'])('headless Claude Code, by %s', (way) => {
  test('is deferred, approved by a click, resumed, and runs the command once', async () => {
    const { home, team, play, resume } = await inTeam('claude', way);
    const first = await play([RELEASE]);
    expect(stopReason(first)).toBe('tool_deferred');
    expect(stopReason(await resume(first))).toBe('tool_deferred');
    expect(home.exists('released.txt')).toBe(false);

    const page = await openPage(browser, `${team.url}/#/approvals`, team.approver.secret);
    await page
      .getByRole('article')
      .filter({ hasText: RELEASE.shell })
      .getByRole('button', { name: 'Approve once' })
      .click();
    await page.getByText('approved by reviewer').waitFor();
    expect(stopReason(await resume(first))).toBe('end_turn');
    expect(stopReason(await play([RELEASE]))).toBe('tool_deferred');
    expect(home.read('released.txt')).toBe('ran\n');
    await eventually(async () => expect(await team.events('q=reviewer')).toMatchObject([{ approval: 'granted' }]));
  });

  test('never runs a call that was denied, has expired, or waits among several', async () => {
    const { home, team, play, resume } = await inTeam('claude', way);
    const denied = await play([RELEASE]);
    await team.decide((await team.pending())[0].id, 'deny', 'Not today');
    expect((await resume(denied)).told()).toContain('Not today');

    const [one, two] = [1, 2].map((count) => ({ shell: `echo ${count} | tee -a released.txt` }));
    await resume(await play([{ together: [one, { shell: 'touch fine.txt' }, two] }]));
    expect([home.exists('fine.txt'), (await team.pending()).length]).toEqual([true, 2]);

    await team.setPolicy(policyWith({ approvalMinutes: 0.001 }));
    expect((await resume(await play([{ shell: 'echo late | tee -a released.txt' }]))).told()).toContain('has expired');
    expect(home.exists('released.txt')).toBe(false);
  });

  test('is refused, not deferred, in an interactive session that a headless one started', async () => {
    const { home, team, play } = await inTeam('claude', way);
    const approved = ['dummy-key-for-the-mock-model'.slice(-20)];
    const projects = { [home.project]: { hasTrustDialogAccepted: true } };
    writeFiles(home.home, {
      '.claude.json': JSON.stringify({ hasCompletedOnboarding: true, customApiKeyResponses: { approved }, projects }),
    });
    const inherited = { CLAUDECODE: '1', CLAUDE_CODE_ENTRYPOINT: 'sdk-cli', CLAUDE_CODE_SESSION_ATTENDED: '0' };
    const finish = () => (home.write({ finished: '' }), { text: 'Done.' });
    // `script` gives it a terminal, and the loop types nothing until the model has had its last turn.
    const wait = 'timeout 120 sh -c "until [ -e finished ]; do sleep 0.2; done"';
    const client = '"$0 Go --model claude-sonnet-4-5 --allowedTools Bash"';
    const terminal = `${wait} | script -qc ${client} /dev/null & ${wait}; kill $!; wait`;
    const { told } = await play([RELEASE, finish], {
      env: { ...inherited, GATEHOOK_TOKEN: team.agent.secret },
      wrap: ['sh', '-c', terminal],
    });
    expect(told(1)).toContain("team's approvers");
    expect(home.exists('released.txt')).toBe(false);
  });
});

test('Codex is refused, and its retry runs once it is approved', async () => {
  const { home, team, play } = await inTeam('codex', 'login');
  expect((await play([RELEASE])).told(1)).toContain('repeat this exact call');
  expect(home.exists('released.txt')).toBe(false);
  await team.decide((await team.pending())[0].id, 'approve');
  await play([RELEASE, RELEASE]);
  expect(home.read('released.txt')).toBe('ran\n');
});
