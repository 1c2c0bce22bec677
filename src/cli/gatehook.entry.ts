#!/usr/bin/env node
import { AGENT_NAMES } from '../core/event.ts';
import { locate } from '../state/locations.ts';

const [command, ...args] = process.argv.slice(2);
// A hook runs hundreds of times an hour, so it does not wait for the other commands to load.
if (command === 'hook' && AGENT_NAMES.some((name) => name === args[0])) {
  const { runHook } = await import('../daemon/hook.entry.ts');
  await runHook(args, locate(process.env));
} else {
  const { main } = await import('./main.ts');
  await main(process.argv);
}
