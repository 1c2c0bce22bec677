import type { Command, Function as FunctionNode } from 'unbash';
import { recordExec } from '../dispatch.ts';
import { Options } from '../options.ts';
import { deeper, type Context } from '../simulation.ts';
import type { State, Variable } from '../state.ts';
import { UNKNOWN, unknownStream } from '../values.ts';
import { builtinNamed, DECLARATIONS, declareName } from './builtins.ts';
import { Expander, isPlain } from './expand.ts';
import { redirect } from './redirects.ts';
import type { Shell } from './shell.ts';

type RunBody = (body: FunctionNode['body'], state: State, context: Context) => Promise<State[]>;

const MOST_RECURSION = 3;

function restore(state: State, saved: ReadonlyMap<string, Variable | undefined>): State {
  if (saved.size === 0) return state;
  const variables = new Map(state.variables);
  for (const [name, variable] of saved) {
    if (variable) variables.set(name, variable);
    else variables.delete(name);
  }
  return { ...state, variables };
}

async function callFunction(
  shell: Shell,
  definition: FunctionNode,
  args: string[],
  runBody: RunBody,
): Promise<State[]> {
  const { state, context, simulation } = shell;
  const name = definition.name.value;
  if (context.callers.filter((caller) => caller === name).length >= MOST_RECURSION) {
    if (context.forked && args.length === 0) {
      simulation.hazard(
        'catastrophic',
        `The function ${name} starts copies of itself without end, which would bring the machine down.`,
        'Use a loop with a fixed number of rounds.',
      );
    }
    context.stdout.push(unknownStream());
    return shell.ended(undefined);
  }
  const start = { ...state, parameters: [...state.parameters.slice(0, 1), ...args], hidden: new Map() };
  const states = await runBody(definition.body, start, { ...deeper(context), callers: [...context.callers, name] });
  return states.map((after) => ({
    ...restore(after, after.hidden),
    parameters: state.parameters,
    hidden: state.hidden,
    jump: after.jump === 'exit' ? 'exit' : undefined,
  }));
}

async function invoke(shell: Shell, argv: string[], runBody: RunBody | undefined): Promise<State[]> {
  const { simulation, state, context } = shell;
  const [name = '', ...args] = argv;
  const definition = state.functions.get(name);
  if (definition && runBody) return callFunction(shell, definition, args, runBody);
  if (name === 'builtin' || name === 'command') {
    const options = new Options(args, { stopAtOperand: true });
    if (options.operands.length > 0 && !options.has('-v', '-V')) {
      shell.context = deeper(context);
      return invoke(shell, options.operands, undefined);
    }
  }
  const builtin = builtinNamed(name);
  if (builtin && name !== 'printf') recordExec(simulation, argv, state, context);
  return (await builtin?.(shell, args, name)) ?? shell.ended(await simulation.runner.program(argv, state, context));
}

/** The words of a command. The assignments after `local` and its kin are made on the way. */
async function expandWords(shell: Shell, expander: Expander, { name, args }: Command): Promise<string[]> {
  if (!name) return [];
  await shell.simulation.step(args.length);
  const fields = [await expander.fields([name])];
  for (const arg of args) {
    if (arg.type === 'Word') fields.push(isPlain(arg) ? [arg.value] : await expander.fields([arg]));
    else if (!DECLARATIONS.has(name.value))
      fields.push([`${arg.name}=${arg.value.type === 'Word' ? await expander.text(arg.value) : UNKNOWN}`]);
    else if (arg.value.type === 'Word' && !arg.append && !arg.index)
      fields.push([`${arg.name}=${await expander.text(arg.value)}`]);
    else {
      declareName(shell, name.value, new Options(fields.flat()), arg.name);
      await expander.assign(arg);
      // Keeps the builtin from taking itself for a bare listing.
      fields.push(['-g']);
    }
  }
  return fields.flat();
}

export async function runCommand(shell: Shell, command: Command, runBody: RunBody): Promise<State[]> {
  const expander = new Expander(shell);
  const argv = await expandWords(shell, expander, command);
  const close = await redirect(shell, expander, command.redirects);
  shell.context = { ...shell.context, swept: shell.swept };

  const shadowed = new Map<string, Variable | undefined>();
  for (const assignment of command.prefix.filter((node) => node.type === 'Assignment')) {
    const { name } = assignment;
    if (argv.length > 0 && !shadowed.has(name)) shadowed.set(name, shell.state.variables.get(name));
    await expander.assign(assignment);
    if (argv.length > 0) shell.define(name, { ...shell.variable(name), exported: true });
  }
  const states = argv.length === 0 ? shell.ended(shell.substitutionOk) : await invoke(shell, argv, runBody);
  close();
  return states.map((state) => restore(state, shadowed));
}
