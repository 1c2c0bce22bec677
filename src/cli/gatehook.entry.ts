#!/usr/bin/env node
import { AGENT_NAMES } from '../core/event.ts';
import { loadInProcess } from '../daemon/code-cache.ts';
import { locate } from '../state/locations.ts';

const [command, ...args] = process.argv.slice(2);
// A hook runs hundreds of times an hour, so it does not wait for the other commands to load.
if (command === 'hook' && AGENT_NAMES.some((name) => name === args[0])) {
  const locations = locate(process.env);
  void loadInProcess(locations.state).answerAgent(args, locations);
} else {
  void import('./main.ts').then(({ main }) => main(process.argv));
}
