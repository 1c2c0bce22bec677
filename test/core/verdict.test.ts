import { expect, test } from 'vitest';
import { combine } from '../../src/core/verdict.ts';

const objection = (decision, rule) => ({ decision, rule, reason: `${rule} objects.` });

test('no verdict at all is a silent pass', () => {
  expect(combine([undefined])).toEqual({ decision: 'pass' });
});

test('the strictest decision wins, and the earliest among equals', () => {
  const verdicts = [objection('ask', 'a'), objection('deny', 'b'), objection('defer', 'c'), objection('deny', 'd')];
  expect(combine(verdicts)).toEqual(objection('deny', 'b'));
});

test('what milder verdicts say is kept, once', () => {
  const note = { decision: 'pass', context: 'for the model', message: 'for the person' } as const;
  expect(combine([note, note, { ...objection('ask', 'a'), context: 'more' }])).toMatchObject({
    decision: 'ask',
    context: 'for the model\n\nmore',
    message: 'for the person',
  });
});
