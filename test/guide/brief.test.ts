import { expect, test } from 'vitest';
import { handle } from '../../src/engine/handle.ts';
import { estimateTokens, MOST_BRIEF_TOKENS } from '../../src/guide/brief.ts';
import { noteFindings } from '../../src/verify/history.ts';
import { testHome } from '../support/home.ts';
import { playAgent, setPolicy, SILENT } from '../support/hook.ts';

const POLICY = {
  gates: { commit: ['npm test'] },
  protect: { paths: ['migrations/**'] },
  architecture: { layers: { web: 'src/web/**', domain: 'src/domain/**' }, order: ['web', 'domain'] },
  guide: { reminders: ['Amounts are whole cents.'] },
};

test('says what is enforced, the shape, the reminders and past mistakes, and gives the person one line', async () => {
  const home = testHome({
    'src/web/a.ts': '',
    'src/web/b.ts': '',
    'src/domain/c.py': '',
    'test/a.test.ts': '',
    '.github/workflows/ci.yml': '',
  });
  await setPolicy(home, POLICY);
  const findings = ['sql-injection', 'ssrf', 'sql-injection'].map((rule, at) => ({
    rule,
    path: 'a.ts',
    fingerprint: String(at),
  }));
  noteFindings(
    { locations: home.locations, event: { agent: 'claude', sessionId: 'old' } },
    home.project,
    findings as never,
    () => undefined,
  );
  const agent = playAgent(home);
  const { text, message } = await agent.start();
  expect(text.split('\n').slice(1, -1)).toEqual([
    'Must pass before a commit: `npm test`',
    'Protected paths: migrations/**',
    'Layers: web (src/web/**), domain (src/domain/**)',
    'Imports: domain must not import web; no cycles',
    '4 source files (.ts, .py), 1 of them tests. Largest parts of src/: web/ 2, domain/ 1',
    'Mistakes made here most: sql-injection (2), ssrf (1)',
    "Reminders from the project's policy:",
    '- Amounts are whole cents.',
  ]);
  expect(message).toBe('gatehook is on: guard, secrets, analysis, 1 commit gate, 1 protected path, 2 layers.');
  expect(await agent.start('compact')).toMatchObject({ text, message: undefined });
  expect(await agent.fire('SubagentStart', { agent_id: 'a', agent_type: 'Explore' })).toMatchObject({
    text,
    message: undefined,
  });
});

test('stays within its budget under a huge policy, and still has some of each part', async () => {
  const home = testHome();
  const many = (make) => Array.from({ length: 300 }, (_, at) => make(at));
  await setPolicy(home, {
    gates: { commit: many((at) => `npm run check-${at}`) },
    protect: { paths: many((at) => `generated/${at}/**`) },
    guide: { reminders: many((at) => `金額は常に整数で扱うこと ${at}`) },
  });
  const { text } = await playAgent(home).start();
  expect(estimateTokens(text)).toBeLessThanOrEqual(MOST_BRIEF_TOKENS);
  expect(text).toMatch(/check-0.*more\)\n.*generated\/0.*more\)\n[^]*金額[^]*more\)/);
});

test('claims no gate that waits for trust, and can be turned off', async () => {
  const home = testHome({ 'gatehook.yaml': JSON.stringify(POLICY) });
  expect((await playAgent(home).start()).text).not.toContain('npm test');
  await setPolicy(home, { guide: { brief: false } });
  expect(await playAgent(home).start()).toMatchObject(SILENT);
});

test('Gemini CLI gets it again, once, after a compression that really happens', async () => {
  const home = testHome();
  const fire = async (eventName, fields) => {
    const payload = JSON.stringify({ session_id: 's', cwd: home.project, hook_event_name: eventName, ...fields });
    return (await handle({ agent: 'gemini', eventName, payload, cwd: home.project, env: home.env }, home.locations))
      .stdout;
  };
  const isBriefed = async () => (await fire('BeforeAgent', { prompt: 'Go on.' })).includes('gatehook guards');
  await fire('PreCompress', { trigger: 'auto' });
  expect(await isBriefed()).toBe(false);
  await fire('PreCompress', { trigger: 'manual' });
  expect([await isBriefed(), await isBriefed()]).toEqual([true, false]);
});
