import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testHome } from '../support/home.ts';
import { playAgent } from '../support/hook.ts';
import { githubToken, madeUp } from './tokens.ts';

const token = githubToken();
const own = `k${madeUp('own', 27)}`;

function project(value = own, options = {}) {
  const home = testHome({ '.gitignore': '.env\n' }, options);
  home.write({ '.env': `PARTNER_SECRET='${value}'\n` });
  return { ...home, agent: playAgent(home) };
}

function expectMasked(text, value) {
  expect(text).toContain('[redacted');
  expect(text.toLowerCase()).not.toContain(value.slice(-12).toLowerCase());
}

test.each(['"', '\\'])('a value with %s in it is stopped and masked where JSON escapes it', async (symbol) => {
  const value = madeUp('head', 12) + symbol + madeUp('tail', 12);
  const home = project(value);
  home.write({ 'gatehook.yaml': 'audit: {include: [contents]}\n' });
  home.gatehook('trust', '--yes');
  expect((await home.agent.before('mcp__notes__put', { text: value })).rule).toBe('secret-send');
  const written = { file_path: join(home.project, 'a.json'), content: JSON.stringify({ a: value }) };
  expect((await home.agent.before('Write', written)).rule).toBe('secret-write');
  expectMasked(home.gatehook('log', '--format', 'json').stdout, value);
});

test.each([{ sessions: { [token]: 'ann' } }, [{ [own]: 1 }], { type: token }])(
  'a secret is masked wherever it stands in structured output (%#)',
  async (response) => {
    const reply = await project().agent.call('mcp__cache__dump', {}, () => {}, response);
    expect(reply.stdout).toContain('[redacted');
    for (const value of [token, own]) expect(reply.stdout).not.toContain(value);
  },
);

test('a name in a statement is masked in the reason', async () => {
  const reply = await project().agent.shell(`psql -c "drop table public.${own}"`);
  expect(reply.rule).toBe('database-destroy');
  expectMasked(reply.stdout, own);
});

describe('what gatehook prints', () => {
  test.each([token, own])('masks a secret in an error of the policy (%#)', async (value) => {
    const home = project();
    home.write({ 'gatehook.yaml': `${value}: 1\n` });
    expectMasked((await home.agent.shell('ls')).stdout, value);
    for (const words of [['doctor'], ['doctor', '--format', 'json'], ['trust'], ['check', 'ls']]) {
      const { stdout, stderr } = home.gatehook(...words);
      expectMasked(stdout + stderr, value);
    }
  });

  test('masks a secret in an error of usage', () => {
    expectMasked(project().gatehook('log', '--format', token).stderr, token);
  });

  test('shows the commands to be trusted, and nothing that they run hides behind a marker', () => {
    const home = project();
    const password = madeUp('password', 24);
    const stop = [`T=${token} npm test`, `mysql -p${password};./other`, `${'a '.repeat(35)}--token ${password}`];
    home.write({ 'gatehook.yaml': JSON.stringify({ gates: { stop } }) });
    const { stdout } = home.gatehook('trust', '--yes');
    expect(stdout).toMatch(/T=\[redacted GitHub personal access token s\w{11}\] npm test/);
    expect(stdout).toMatch(/mysql -p\[redacted password s\w{11}\];\.\/other/);
    for (const value of [token, password]) expectMasked(stdout, value);
  });

  test('leaves a root with a secret in it out of SARIF', () => {
    const { stdout } = project(own, { name: `p-${token}` }).gatehook('analyze', '.', '--format', 'sarif');
    expect(Object.keys(JSON.parse(stdout).runs[0].originalUriBaseIds['%SRCROOT%'])).toEqual(['description']);
    expect(stdout).not.toContain(token);
  });
});
