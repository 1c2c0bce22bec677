import type { Environment, Event } from '../core/event.ts';

/** The event of an agent about to run `command`, for judging a command that no agent sent. */
export function commandEvent(
  command: string,
  cwd: string,
  env: Environment,
  shell: 'posix' | 'powershell' | 'cmd' = 'posix',
): Event {
  return {
    agent: 'claude',
    moment: 'before-tool',
    name: 'check',
    sessionId: 'check',
    cwd,
    env,
    actions: [{ kind: 'run', command, shell, cwd }],
    accepts: { ask: true, replacedOutput: false },
    payload: {},
  };
}
