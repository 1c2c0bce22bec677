import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startProcess } from '../server/processes.ts';
import { clientOf, FINDING, HEADLESS, recordOf, testServer } from '../server/support.ts';
import { testHome } from '../support/home.ts';
import { playAgent } from '../support/hook.ts';
import { eventually } from '../support/wait.ts';
import { checkLooks, launchChromium, openPage } from './browser.ts';
import { day, MARKUP, run } from './sample.ts';

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser.close());

async function dashboard(route, events = [], role = 'admin') {
  const team = await testServer();
  await team.agent.post('/v1/events', { events });
  return { team, page: await openPage(browser, `${team.url}/#/${route}`, team[role].secret) };
}

const sees = (page, text) => page.getByText(text).first().waitFor();
const link = (page, name) => page.getByRole('link', { name }).first();
const button = (page, name) => page.getByRole('button', { name, exact: true }).first();
const items = (page, name) => page.getByRole('list', { name }).locator('> li');
const hasCount = (locator, count) => eventually(async () => expect(await locator.count()).toBe(count));

test("signing in takes a person's token, and revoking it signs out", async () => {
  const team = await testServer();
  const page = await openPage(browser, team.url);
  await checkLooks(page, 'sign-in');
  for (const [secret, text] of [
    ['wrong', 'unknown or has been revoked'],
    [team.agent.secret, "an agent's token"],
    [team.approver.secret, 'Overview'],
  ]) {
    await page.getByLabel('Token').fill(secret);
    await page.keyboard.press('Enter');
    await sees(page, text);
  }
  expect(await page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
    'Overview',
    'Activity',
    'Approvals',
    'Findings',
    'Policy',
  ]);
  await link(page, 'Policy').click();
  expect(await page.getByLabel('Policy, as YAML').isEditable()).toBe(false);
  await team.admin.delete(`/v1/tokens/${team.approver.id}`);
  await sees(page, 'Sign in to gatehook');
});

test('the overview charts denials, findings and latency, with the same figures as tables', async () => {
  const events = [...day().slice(0, 1300), ...run()];
  const { page } = await dashboard('', events);
  await hasCount(page.locator('canvas'), 3);
  await checkLooks(page, 'overview');
  const denied = events.filter(({ decision }) => decision === 'deny').length;
  await link(page, `Denied ${denied}`).waitFor();
  await link(page, '7 days').click();
  const chart = page.getByRole('region', { name: 'Calls held back' });
  await hasCount(chart.locator('tbody tr'), 7);
  await chart.getByText('Show as a table').click();
  expect((await chart.locator('td:nth-child(2)').allInnerTexts()).reduce((sum, cell) => sum + Number(cell), 0)).toBe(
    denied,
  );
  await button(page, 'Switch between light and dark').click();
  expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(14, 16, 21)');
  await link(page, 'force-push').click();
  await sees(page, 'rule: force-push');
});

test('activity is live, and can be searched, paged and exported', async () => {
  const { page, team } = await dashboard('activity', [...day(), ...run()]);
  await hasCount(items(page, 'Events'), 50);
  await checkLooks(page, 'activity');
  await team.agent.shell('git push --force origin release');
  await sees(page, 'origin release');
  await button(page, 'Show older').click();
  await hasCount(items(page, 'Events'), 100);

  await page.keyboard.press('/');
  await page.keyboard.type('release\n');
  await hasCount(items(page, 'Events'), 1);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export CSV').click()]);
  expect(
    readFileSync(await download.path(), 'utf8')
      .trim()
      .split('\r\n'),
  ).toEqual([expect.any(String), expect.stringContaining('origin release')]);
  await page.getByLabel('Decision').selectOption('deny');
  await sees(page, 'Nothing matches');
  await page.goBack();
  await hasCount(items(page, 'Events'), 1);
  await page.getByLabel('To', { exact: true }).fill('2020-01-01');
  await sees(page, 'Nothing matches');
});

test('a run is a timeline, and each of its decisions is explained', async () => {
  const { page } = await dashboard('activity', run());
  await link(page, 'Run').click();
  await hasCount(items(page, 'Timeline'), 8);
  expect(await items(page, 'Timeline').nth(2).innerText()).toMatch(/ran for 42 s\s+npm test/);
  await checkLooks(page, 'run');
  await items(page, 'Timeline').filter({ hasText: 'Denied' }).getByRole('link').click();
  for (const text of [
    'uncommitted work in src/legacy/tax.ts',
    'Delete /home/dev/shop/src/legacy',
    'git stash -u',
    "The team's version 2",
  ])
    await sees(page, text);
  await checkLooks(page, 'decision');
});

test('a finding shows its path from source to sink', async () => {
  const { page } = await dashboard('findings', [...day().slice(0, 130), ...run()]);
  await hasCount(page.getByRole('article'), 3);
  await checkLooks(page, 'findings');
  expect(await items(page, 'From source to sink').allInnerTexts()).toEqual([
    expect.stringMatching(/Source\s+src\/orders\/routes.ts:12/),
    expect.stringContaining('service.ts:27'),
    expect.stringMatching(/Sink\s+src\/orders\/store.ts:41/),
  ]);
  await link(page, 'critical').click();
  await hasCount(page.getByRole('article'), 1);
});

test('requests arrive in the queue, and are answered by keyboard alone', async () => {
  const { page, team } = await dashboard('approvals', [], 'approver');
  await sees(page, 'Nothing is waiting');
  await team.setPolicy({ rules: { publish: 'ask', 'infra-destroy': 'ask' } });
  const commands = [
    'terraform destroy -auto-approve',
    'kubectl delete namespace staging',
    'rm -rf src/legacy && npm publish',
  ];
  const send = (command) => team.agent.shell(command, {}, HEADLESS);
  for (const command of commands) await send(command);
  await hasCount(page.getByRole('article'), 3);
  expect(await page.title()).toContain('Approvals');

  await page.getByLabel('A note for the agent').first().focus();
  await page.keyboard.type('Not production');
  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
  await hasCount(page.getByRole('article'), 2);
  await page.getByLabel('A note for the agent').first().focus();
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await hasCount(items(page, 'Earlier requests'), 2);
  await sees(page, 'Delete /home/dev/shop/src/legacy');
  await checkLooks(page, 'approvals');
  expect(await Promise.all(commands.map(send))).toMatchObject([
    { text: expect.stringContaining('Not production') },
    { decision: 'pass' },
    { decision: 'defer' },
  ]);
});

test('a policy is tried, saved and rolled back, and a bad one is kept for mending', async () => {
  const { page, team } = await dashboard('policy');
  const editor = page.getByLabel('Policy, as YAML');
  await editor.fill('rules:\n  publsh: deny\n');
  await button(page, 'Save').click();
  await sees(page, 'policy:2: rules.publsh: unknown rule');
  await link(page, 'Activity').click();
  await link(page, 'Policy').click();
  expect(await editor.inputValue()).toContain('publsh');

  await editor.fill('rules:\n  publish: deny\n');
  await button(page, 'Save').click();
  await sees(page, 'Saved.');
  await editor.fill('rules:\n  publish: ask\n  infra-destroy: deny\nprotect:\n  paths: [migrations/**]\n');
  await page.getByLabel('Command', { exact: true }).fill('cd web && npm publish');
  await page.keyboard.press('Enter');
  await sees(page, 'Needs an approver');
  await page.getByLabel('What changed').fill('Releases need a second look');
  await button(page, 'Save').click();
  await sees(page, 'Releases need a second look');
  await button(page, 'Try').click();
  await sees(page, 'Needs an approver');
  await checkLooks(page, 'policy');

  await page.getByText('Version 1', { exact: true }).click();
  await button(page, 'Roll back to version 1').click();
  await eventually(async () => expect(await editor.inputValue()).toBe('rules:\n  publish: deny\n'));
  expect((await team.agent.get('/v1/policy')).body.version).toBe(3);
});

test('a token is made, shown once and revoked', async () => {
  const { page, team } = await dashboard('tokens');
  await page.getByLabel('Name').fill('ci-release');
  await page.keyboard.press('Enter');
  const client = clientOf(team.url, await page.getByRole('status').locator('pre').innerText());
  expect((await client.get('/v1/me')).body).toMatchObject({ name: 'ci-release', role: 'agent' });
  await checkLooks(page, 'tokens');
  await page.reload();
  page.once('dialog', (dialog) => dialog.accept());
  await button(page, 'Revoke ci-release').click();
  await sees(page, 'Revoked');
  expect(await page.content()).not.toContain(client.secret);
  expect((await client.get('/v1/me')).status).toBe(401);
});

test('markup stays text on every page', async () => {
  const finding = { ...FINDING, message: MARKUP, trace: [{ ...FINDING.trace[0], note: MARKUP }] };
  const event = recordOf(`${MARKUP} ${'x'.repeat(300)}`, {
    decision: 'deny',
    rule: MARKUP,
    reason: MARKUP,
    project: MARKUP,
    agent: 'constructor',
    findings: [finding],
  });
  const { page, team } = await dashboard('', [event]);
  await team.setPolicy(`# ${MARKUP.slice(0, 80)}\nrules: { publish: ask }`);
  await (await team.member(MARKUP, 'agent')).shell(`npm publish; ${MARKUP}`, {}, HEADLESS);
  for (const route of [
    'activity',
    '',
    'run?session=session-1',
    `decision?id=${event.id}`,
    'findings',
    'approvals',
    'policy',
    'tokens',
  ]) {
    await page.goto(`${team.url}/#/${route}`);
    await page.reload();
    await page.locator('main').getByText('<img src=x onerror=').first().waitFor({ state: 'attached' });
    expect(await page.locator('main img, main script').count(), route).toBe(0);
    if (route === 'approvals') await sees(page, String.raw`\u{202e}gnp.exe`);
    await page.setViewportSize({ width: 375, height: 760 });
    expect(await page.evaluate('document.documentElement.scrollWidth'), route).toBe(375);
  }
});

test("`gatehook ui` shows a person's own log, checkpoints, waiting calls and policy", async () => {
  const home = testHome({ 'README.md': '# shop\n' });
  const agent = playAgent(home, { agent: 'codex' });
  await agent.call('Bash', { command: 'npm run format' }, () => home.write({ 'README.md': '# Shop\n' }));
  await agent.shell('git push --force origin main');
  const { url, secret } = await startProcess(home, ['ui']);
  const page = await openPage(browser, `${url}/#token=${secret}`);
  await link(page, 'Activity').click();
  await hasCount(items(page, 'Events'), 3);
  expect(page.url()).not.toContain(secret);

  await link(page, 'Checkpoints').click();
  await sees(page, 'changed README.md');
  await checkLooks(page, 'checkpoints');
  await link(page, 'Approvals').click();
  await button(page, 'Approve once').click();
  await sees(page, 'Nothing is waiting');
  expect((await agent.shell('git push --force origin main')).decision).toBe('pass');

  await link(page, 'Policy').click();
  await page.getByLabel('Policy, as YAML').fill('rules: { git-discard: deny }\n');
  await page.getByLabel('Command', { exact: true }).fill('git reset --hard');
  await page.keyboard.press('Enter');
  await sees(page, 'uncommitted work in README.md');
  await button(page, 'Save').click();
  await sees(page, 'Saved.');
  expect(readFileSync(join(home.locations.config, 'gatehook.yaml'), 'utf8')).toContain('git-discard');
});
