import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, testHome } from '../support/home.ts';
import { APP, flaw, FLAWED_ROUTES, mend, ROUTES, server } from './apps.ts';

const TOKEN = ['AKIA', 'Q3ZT7KXWM2HV5RBN'].join('');

function analyze(home, ...args) {
  const { status, stdout, stderr } = home.gatehook('analyze', '--format', 'json', ...args);
  expect(stderr).toBe('');
  const report = JSON.parse(stdout);
  return { status, ...report, places: report.findings.map(({ path, line }) => `${path}:${line}`) };
}

test('named paths give all their findings, secrets among them', () => {
  const home = testHome({
    ...APP,
    'src/routes.js': FLAWED_ROUTES,
    'lib/a.js': server(flaw('a')),
    'a.ini': `id=${TOKEN}\n`,
  });
  expect(analyze(home, '.')).toMatchObject({ status: 51, places: ['a.ini:1', 'lib/a.js:6', 'src/db.js:4'] });
  expect(analyze(home, '--file', 'src/routes.js', '--depth', 'standard').places).toEqual(['src/db.js:4']);
  const elsewhere = home.run(
    process.execPath,
    [BIN, 'analyze', join(home.project, 'lib'), join(home.project, 'a.ini')],
    { cwd: home.home },
  );
  expect(elsewhere.stdout).toMatch(
    /^a\.ini:1 .*hardcoded-secret.*lib\/a\.js:6 .*CWE-89.*Fix: .*2 findings, 1 file analysed\.\n$/s,
  );
  expect(elsewhere.stdout).not.toContain(TOKEN);
});

test('without paths, only what the changes introduced', () => {
  const home = testHome({ ...APP, 'old.js': `const id = '${TOKEN}';\n${server(flaw('a'))}` });
  home.git('mv', 'old.js', 'moved.js');
  expect(analyze(home)).toMatchObject({ status: 0, places: [] });
  home.write({ 'src/routes.js': FLAWED_ROUTES, 'new é.js': server(flaw('b')) });
  expect(analyze(home)).toMatchObject({ status: 51, places: ['new é.js:6', 'src/db.js:4'] });
});

test("--staged reads git's index, also before the first commit", () => {
  const home = testHome({ ...APP, 'src/routes.js': FLAWED_ROUTES, 'a.ini': `id=${TOKEN}\n` }, { git: false });
  home.git('init', '-q');
  home.git('add', '-A');
  home.write({ 'src/routes.js': ROUTES, 'a.ini': '', 'b.js': server(flaw('b')) });
  expect(analyze(home, '--staged').places).toEqual(['a.ini:1', 'src/db.js:4']);
  expect(analyze(home, '--staged', 'src').places).toEqual(['src/db.js:4']);
  expect(analyze(home).places).toEqual(['b.js:6']);
});

test('--base counts from where the branch began', () => {
  const home = testHome({ 'a.js': server(flaw('a')) });
  home.git('branch', 'feature');
  home.write({ 'a.js': server(mend('a')) });
  home.commit();
  home.git('switch', '-q', 'feature');
  home.write({ 'b.js': server(flaw('b')) });
  home.commit();
  expect(analyze(home, '--base', 'main').places).toEqual(['b.js:6']);
  expect(home.gatehook('analyze', '--base', 'nowhere')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"nowhere"'),
  });
});

test('the baseline and suppressions accept findings, and are counted', () => {
  const home = testHome({ 'a.js': server(flaw('a')), 'b.js': server(flaw('b')) });
  expect(home.gatehook('analyze', '--update-baseline').status).toBe(0);
  home.write({ 'a.js': server(flaw('c'), flaw('a'), `${flaw('d')} // gatehook-ignore sql-injection: a number`) });
  const report = analyze(home, '.');
  expect(report).toMatchObject({ places: ['a.js:6'], suppressed: [{ line: 14, reason: 'a number' }] });
  expect(report.baselined).toHaveLength(2);
  home.gatehook('analyze', 'a.js', '--update-baseline');
  expect(analyze(home, '.').status).toBe(0);
  home.write({ 'gatehook-baseline.json': '<<<<<<<' });
  expect(home.gatehook('analyze', '.')).toMatchObject({ status: 1, stderr: expect.stringContaining('not valid JSON') });
});

test('SARIF has the sink as its location, the CWE as a tag, and the flow', () => {
  const home = testHome({
    'my [app]/db.js': APP['src/db.js'],
    'my [app]/users.js': APP['src/users.js'],
    'my [app]/routes.js': FLAWED_ROUTES,
    'b.js': '(',
  });
  const { version, runs } = JSON.parse(home.gatehook('analyze', '.', '--format', 'sarif').stdout);
  const [{ results, tool, invocations }] = runs;
  const at = (uri, startLine) => ({
    physicalLocation: { artifactLocation: { uri: `my%20%5Bapp%5D/${uri}` }, region: { startLine } },
  });
  expect(version).toBe('2.1.0');
  expect(results).toMatchObject([{ ruleId: 'sql-injection', level: 'error', locations: [at('db.js', 4)] }]);
  expect(tool.driver.rules[results[0].ruleIndex].properties.tags).toContain('external/cwe/cwe-89');
  const steps = results[0].codeFlows[0].threadFlows[0].locations;
  expect([steps[0], steps.at(-1)]).toMatchObject([{ location: at('routes.js', 5) }, { location: at('db.js', 4) }]);
  expect(invocations[0].toolExecutionNotifications).toMatchObject([{ properties: { cause: 'syntax-error' } }]);
});

test('a file that is not verified is never clean', () => {
  const home = testHome({ 'src/a.js': 'export function (', 'web/a.min.js': 'var a=1' });
  expect(home.gatehook('analyze', 'src')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/a\.js is not verified: syntax error/),
  });
  expect(analyze(home, 'web')).toMatchObject({ status: 0, notVerified: [{ cause: 'generated' }] });
  expect(analyze(home, 'web/a.min.js').status).toBe(1);
});

test('bad usage is named', () => {
  const home = testHome({ 'a.js': server(flaw('a')) }, { git: false });
  expect(home.gatehook('analyze', 'b.js')).toMatchObject({ status: 2, stderr: expect.stringContaining('"b.js"') });
  expect(home.gatehook('analyze')).toMatchObject({ status: 2, stderr: expect.stringContaining('git repository') });
  expect(analyze(home, 'a.js').places).toEqual(['a.js:6']);
});
