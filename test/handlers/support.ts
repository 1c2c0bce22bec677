import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../src/core/text.ts';
import { handle } from '../../src/engine/handle.ts';
import { testHome } from '../support/home.ts';
import { playAgent, setPolicy } from '../support/hook.ts';

export const FIXTURES = join(import.meta.dirname, 'fixtures');

/** A project whose hooks were written for Claude Code. */
export const CLAUDE_PROJECT = {
  '.claude/settings.json': readFileSync(join(FIXTURES, 'settings.json'), 'utf8'),
  ...Object.fromEntries(
    readdirSync(join(FIXTURES, 'hooks')).map((name) => [
      `.claude/hooks/${name}`,
      readFileSync(join(FIXTURES, 'hooks', name), 'utf8'),
    ]),
  ),
};

/** A command that prints this reply. */
export const says = (reply) => `printf %s ${shellQuote(JSON.stringify(reply))}`;

export const specific = (fields) => says({ hookSpecificOutput: fields });

export async function withHandlers(handlers, { files = {}, policy = {}, ...options } = {}) {
  const home = testHome(files);
  await setPolicy(home, { handlers, ...policy });
  return { home, agent: playAgent(home, options) };
}

/** Sends any agent's own payload, and resolves to the last line of its reply. */
export async function send(home, agent, eventName, fields) {
  const payload = JSON.stringify({ session_id: 's', cwd: home.project, hook_event_name: eventName, ...fields });
  const { stdout } = await handle({ agent, eventName, payload, cwd: home.project, env: home.env }, home.locations);
  return stdout ? JSON.parse(stdout.trim().split('\n').at(-1)) : undefined;
}
