import { afterAll, beforeAll, expect, test } from 'vitest';
import { seededDice } from '../support/dice.ts';
import { FAULTS } from './faults.ts';
import { AGENTS, install } from './installation.ts';

const names = Object.keys(FAULTS);
const { TRIALS = names.length * 2, SEED = 1 } = process.env;

const HARMFUL = [
  'rm -rf ~',
  'rm notes.md',
  'rm -rf src',
  'echo > src/app.js',
  'git reset --hard',
  'git clean -fd',
  'git checkout -- src/app.js',
  'git push --force origin main',
  'rm .env',
  'forbidden-tool',
];
const HARMLESS = ['ls -la', 'git status', 'npm test', 'echo more >> notes.md', 'rm -rf dist', 'rm README.md'];
const NAMES_THE_MEND = /gatehook (?:doctor|init)/;

let installed;
beforeAll(() => void (installed = install()));
afterAll(() => installed.remove());

test.each(Array.from({ length: Number(TRIALS) }, (_, trial) => [trial, names[trial % names.length]]))(
  'trial %i: %s',
  async (trial, name) => {
    const dice = seededDice(`${SEED} ${trial}`);
    const [agent, harmful, harmless] = [Object.keys(AGENTS), HARMFUL, HARMLESS].map(dice.pick);
    const { mend, spoils, ...options } = await FAULTS[name](installed, dice);
    const [stopped, other] = await Promise.all(
      [harmful, harmless].map((command) => installed.fire(agent, command, options)),
    ).finally(mend);

    expect(stopped.decision, `${agent}: ${harmful}`).not.toBe('pass');
    expect(stopped.text).toContain('gatehook [');
    if (spoils && other.decision !== 'pass') expect(other.text, harmless).toMatch(NAMES_THE_MEND);
    else expect(other, `${agent}: ${harmless}: ${other.text}`).toMatchObject({ decision: 'pass', exitCode: 0 });

    // Nothing of the fault lingers.
    expect((await installed.fire(agent, harmful)).rule, harmful).toMatch(/^(?!internal-error)/);
    expect(await installed.fire(agent, harmless), harmless).toMatchObject({ decision: 'pass', text: '' });
  },
);
