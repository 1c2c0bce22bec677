import { describe, expect, test } from 'vitest';
import { analyzeFiles } from '../support.ts';

const lists = import.meta.glob('../../../src/analysis/rules/**/*.rules.ts', { eager: true, import: 'rules' });
const rules = Object.values(lists)
  .flat()
  .filter(({ checkFile }) => checkFile);

async function rulesBrokenBy(language, code, folder = '') {
  const path = `${folder}example.${{ python: 'py', go: 'go' }[language] ?? 'ts'}`;
  const { findings, notVerified } = await analyzeFiles({ [path]: `${code}\n` });
  expect(notVerified).toEqual([]);
  return findings.map(({ rule }) => rule);
}

describe.each(rules)('$id', ({ id, examples: { language, bad, good } }) => {
  test.each(bad)('reports bad example %#', async (code) => expect(await rulesBrokenBy(language, code)).toEqual([id]));
  test.each(good)('passes good example %#', async (code) => expect(await rulesBrokenBy(language, code)).toEqual([]));
});

test('tests may use unsafe settings', async () => {
  const code = "import requests\nrequests.get('https://localhost', verify=False)";
  expect(await rulesBrokenBy('python', code, 'tests/')).toEqual([]);
});
