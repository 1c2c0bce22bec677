import type { Effect } from '../core/effect.ts';
import type { Action, Event } from '../core/event.ts';
import { localFacts, type Facts } from '../workspace/facts.ts';
import { Interpreter } from './bash/interpreter.ts';
import { Call } from './call.ts';
import { loadAllModels } from './dispatch.ts';
import { pendingContent } from './files.ts';
import { LimitError, LIMITS, type Context, type Simulation } from './simulation.ts';
import { initialState } from './state.ts';
import { concat, display, EMPTY, fillHoles, type Stream } from './values.ts';

type Subject = Pick<Event, 'actions' | 'cwd' | 'env'>;

async function runCommand({ command, shell }: Extract<Action, { kind: 'run' }>, call: Call): Promise<void> {
  if (Buffer.byteLength(command) > LIMITS.commandBytes) {
    throw new LimitError(`it is longer than ${LIMITS.commandBytes / 1024 / 1024} MB`);
  }
  if (shell === 'posix') await call.shell(command);
  else await call.exec(shell === 'cmd' ? ['cmd', '/c', command] : ['powershell', '-Command', command]);
}

async function follow(action: Action, call: Call): Promise<void> {
  const { files } = call;
  switch (action.kind) {
    case 'run':
      return runCommand(action, call);
    case 'read':
      return call.print(files.read(action.path));
    case 'search': {
      const { pattern, ignoreCase, context, globs } = action;
      // The agents' search tools are ripgrep, in which a glob overrides the ignore files.
      return call.print(files.read(action.path, { pattern, ignoreCase, context, globs, skipsIgnored: !globs?.length }));
    }
    case 'write':
      return files.write(action.path, 'replace', action.content);
    case 'edit':
      files.write(action.path, 'edit', action.replacements.map(({ to }) => to).join('\n'));
      if (action.movedTo !== undefined) files.move(action.path, action.movedTo);
      return;
    case 'delete':
      return files.remove(action.path, { recursive: true });
    case 'mcp':
      for (const model of (await loadAllModels()).mcp) await model(action, call);
      return call.unknown();
    case 'fetch':
      return;
  }
}

async function fillInContent(simulation: Simulation): Promise<void> {
  for (const [effect, stream] of simulation.memory(pendingContent)) {
    const text = await stream.text(0);
    if (text === '' || fillHoles(text, '').trim() !== '') effect.content = display(text);
  }
}

/** What a tool call would do. Nothing is run but git, and that only to read. */
export async function effectsOf(
  event: Subject,
  { signal, facts = localFacts(event.env, signal) }: { signal?: AbortSignal; facts?: Facts } = {},
): Promise<Effect[]> {
  const { simulation } = new Interpreter(facts, signal);
  const shown: Stream[] = [];
  const context: Context = { stdin: { stream: EMPTY }, stdout: shown, stderr: shown, depth: 0, callers: [] };
  try {
    for (const action of event.actions) {
      const state = initialState(action.kind === 'run' ? action.cwd : event.cwd, event.env, facts.blind);
      await follow(action, new Call(action.kind === 'mcp' ? action.tool : 'The call', [], simulation, state, context));
    }
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    simulation.hazard(
      'command-limit',
      `gatehook cannot judge this command, because ${error.message}.`,
      'Split it into smaller calls.',
    );
  }
  simulation.expose(concat(shown));
  await fillInContent(simulation);
  return simulation.effects;
}
