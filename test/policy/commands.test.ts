import { afterAll, expect, test } from 'vitest';
import { commandEvent } from '../../src/engine/command-event.ts';
import { matchesAny } from '../../src/guard/commands.pattern.ts';
import { effectsOf } from '../../src/shell/effects.ts';
import { createHome } from '../support/home.ts';

const home = createHome();
afterAll(home.remove);

test.each([
  ['pnpm add', 'pnpm add zod', true],
  ['pnpm add', 'cd web && sudo /usr/bin/pnpm --filter web add zod', true],
  ['pnpm add', `echo "$(bash -c 'pnpm "a"dd zod')"`, true],
  ['pnpm add', 'pnpm install', false],
  ['pnpm add', 'echo pnpm add', false],
  ['git push', 'git commit -m push', false],
  ['git push --force', 'git push origin main --force', true],
  ['git push --force', 'git push --force-with-lease', false],
  ['git push * main', 'git push -u origin main', true],
  ['git push * main', 'git push origin topic', false],
  ['rm -rf', 'rm -f -r x', true],
  ['rm -rf', 'rm -f -- -r', false],
  ['kubectl --context=prod*', 'kubectl get pods --context=prod-eu', true],
  ['deploy.sh', './scripts/deploy.sh now', true],
])('%s on %s is %s', async (pattern, command, expected) => {
  const setting = { signal: new AbortController().signal };
  expect(matchesAny(pattern, await effectsOf(commandEvent(command, home.project, home.env), setting))).toBe(expected);
});
