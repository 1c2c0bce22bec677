import { expect, test } from 'vitest';
import { sharedWorkplace } from './support.ts';

const place = sharedWorkplace();

const started = async (command) =>
  (await place.effects(command)).flatMap((effect) => (effect.kind === 'exec' ? [effect.argv] : []));

test('lists every program at any depth, with unknown words left open', async () => {
  expect(await started(`for x in a b; do sh -c 'tool "$1" "$(other)"' _ $x; done`)).toEqual([
    ['sh', '-c', 'tool "$1" "$(other)"', '_', 'a'],
    ['other'],
    ['tool', 'a', undefined],
    ['sh', '-c', 'tool "$1" "$(other)"', '_', 'b'],
    ['other'],
    ['tool', 'b', undefined],
  ]);
});

test('keeps the values of secret variables out of effects', async () => {
  const env = { API_TOKEN: 'hunter2', DB: 'postgres://app:hunter2@db/app' };
  expect(JSON.stringify(await place.effects('tool "$API_TOKEN" "$DB"', { env }))).not.toContain('hunter2');
});
