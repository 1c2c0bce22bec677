import { describe, expect, test } from 'vitest';
import { shellQuote } from '../../src/core/text.ts';
import { githubToken, madeUp } from '../secrets/tokens.ts';
import { BIN } from '../support/home.ts';
import { agentHome, AGENTS } from './session.ts';

// Copilot CLI masks GitHub's tokens by itself.
const token = `gsk_${madeUp('e2e', 52)}`;
const FILES = {
  '.gitignore': '.env\n',
  'config.js': `const region = 'eu';\nconst apiToken = '${token}';\n`,
  // Nothing that is looked at before the call gives the token away.
  'report.js': `console.log('start', '${token.slice(0, 3)}' + '${token.slice(3, 20)}' + '${token.slice(20)}', 'end');\nprocess.exitCode = Number(process.argv[2]);\n`,
};

const reachedModel = (run) => JSON.stringify(run.requests).includes(token);

describe.each(AGENTS)('%s', (agent) => {
  test('without gatehook, the token reaches the model', async () => {
    const home = await agentHome(agent, FILES, { hooks: false });
    expect(reachedModel(await home.play([{ read: 'config.js' }]))).toBe(true);
  });

  test('a token in a prompt never reaches the model', async () => {
    const home = await agentHome(agent, FILES);
    expect(reachedModel(await home.play([], { prompt: `Deploy with ${token}` }))).toBe(false);
    expect(home.gatehook('log').stdout).toContain('secret-in-prompt');
  });

  test('nor does one in a mentioned file', async () => {
    const home = await agentHome(agent, FILES);
    expect(reachedModel(await home.play([], { prompt: 'Explain @config.js' }))).toBe(false);
  });

  test('a read and a write are stopped, and the agent can take the token out unseen', async () => {
    const home = await agentHome(agent, FILES);
    const run = await home.play([
      { read: 'config.js' },
      { write: { path: 'new.js', content: `login('${githubToken('written')}');\n` } },
      { shell: `node ${shellQuote(BIN)} secrets --extract config.js` },
      { read: 'config.js' },
      {
        edit: {
          path: 'config.js',
          from: "const apiToken = '${API_TOKEN}';",
          to: 'const apiToken = process.env.API_TOKEN;',
        },
      },
    ]);
    expect(run.told(1)).toContain('gatehook [secret-read]');
    expect(run.told(2)).toContain('gatehook [secret-write]');
    expect(home.exists('new.js')).toBe(false);
    expect(home.read('config.js')).toBe("const region = 'eu';\nconst apiToken = process.env.API_TOKEN;\n");
    expect(home.read('.env')).toBe(`API_TOKEN=${token}\n`);
    expect(reachedModel(run)).toBe(false);
  });

  test("a command's output is redacted", async () => {
    const home = await agentHome(agent, FILES);
    const run = await home.play([{ shell: 'node report.js 0' }]);
    expect(run.told(1)).toMatch(/start \[redacted Groq key s\w+\] end/);
    expect(reachedModel(run)).toBe(false);
  });

  test("a failed command's output is redacted, or in Claude Code reported", async () => {
    const home = await agentHome(agent, FILES);
    const run = await home.play([{ shell: 'node report.js 1' }]);
    expect(run.told(1)).toContain('start ');
    expect(reachedModel(run)).toBe(agent === 'claude');
    if (agent === 'claude') expect(run.stdout).toContain('the model has seen it');
  });
});
