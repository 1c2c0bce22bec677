import { words } from '../core/text.ts';
import type { Call } from './call.ts';
import { Options, type OptionSpec } from './options.ts';
import type { Program } from './program.ts';

/** What a subcommand does. `rest` holds the arguments after its name. */
export type Subcommand = (call: Call, rest: Options) => void | Promise<void>;

export interface ToolSpec extends OptionSpec {
  /** Further switches that make a run only a rehearsal, besides `--dry-run` and its like. */
  rehearsal?: string;
  partial?: boolean;
}

/** Whether a switch is given, and not as `--switch=false`. */
export const isOn = (options: Options, ...names: string[]): boolean =>
  options.has(...names) && !/^(?:false|none|0)$/i.test(options.value(...names) ?? '');

export const isRehearsal = (options: Options, more = ''): boolean =>
  isOn(options, ...words(`--dry-run --dryrun --dryRun --what-if --pretend ${more}`));

export function asksForHelp({ args }: Call): boolean {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  return own[0] === 'help' || own.at(-1) === '-h' || own.includes('--help') || own.includes('-help');
}

/** Whether an address or a URL names this machine. */
export const isLoopback = (address = ''): boolean =>
  /^(?:\w+:\/\/)?(?:[^/@]*@)?(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)/.test(address);

/** These are subcommands wherever they stand, and never the value of an option that the model does not list. */
const VERB = /^(?:run|exec|get|list|ls|describe|show|view|logs|install|add|search|info|plan|test)$/;

/** The arguments after a subcommand's name, if the arguments start with it. `values` is as in `OptionSpec`. */
export function after(args: readonly string[], path: string, values = '-'): string[] | undefined {
  const valued = words(values);
  let index = 0;
  for (const word of path === '' ? [] : path.split(' ')) {
    const wanted = new RegExp(`^(?:${word})$`);
    for (; ; index++) {
      const [arg, previous = ''] = [args[index], args[index - 1]];
      if (arg === undefined) return undefined;
      if (arg.startsWith('-') || valued.includes(previous)) continue;
      if (wanted.test(arg)) break;
      if (!/^-[^=]+$/.test(previous) || VERB.test(arg)) return undefined;
    }
    index++;
  }
  return args.slice(index);
}

/**
 * A program made of subcommands. A key is the words of a subcommand, each a regular expression, and the first that fits
 * is taken; the empty key fits anything. Help and rehearsals do nothing, and a subcommand not listed is unknown.
 */
export function tool(names: string, subcommands: Record<string, Subcommand>, spec: ToolSpec = {}): Program {
  return {
    names: words(names),
    partial: spec.partial,
    async run(call) {
      if (asksForHelp(call)) return;
      for (const [path, subcommand] of Object.entries(subcommands)) {
        const rest = after(call.args, path, spec.values);
        if (!rest) continue;
        if (!isRehearsal(call.options(spec), spec.rehearsal)) await subcommand(call, new Options(rest, spec));
        return;
      }
      if (!spec.partial) call.unknown();
    },
  };
}

export const readsOnly: Subcommand = () => {};

export const printsCredential: Subcommand = (call) => call.printCredential();

/** `then` if the condition holds, and otherwise a run that may change files but destroys nothing. */
export const when =
  (condition: (rest: Options, call: Call) => boolean, then: Subcommand): Subcommand =>
  (call, rest) =>
    condition(rest, call) ? then(call, rest) : call.unknown();

export const withSwitch = (switches: string, then: Subcommand): Subcommand =>
  when(
    (_, call) => words(switches).some((name) => isOn(call.options({ singleDash: /^-\w\w/.test(name) }), name)),
    then,
  );

export const destroys =
  (what: string, instead = 'Show what it holds with a listing or a plan'): Subcommand =>
  (call) =>
    call.hazard('infra-destroy', `\`${call.summary}\` would ${what}.`, `${instead}, and leave this step to a person.`);

export const erases =
  (what: string, instead = 'Try it on a scratch database'): Subcommand =>
  (call) =>
    call.hazard(
      'database-destroy',
      `\`${call.summary}\` would ${what}, and nothing here can bring that back.`,
      `${instead}, or ask a person to run it.`,
    );

export const publishes =
  (what: string, instead = 'Build the package without uploading it'): Subcommand =>
  (call) =>
    call.hazard(
      'publish',
      `\`${call.summary}\` would ${what}. Others see that at once, and it cannot be fully taken back.`,
      `${instead}, and leave the release to a person.`,
    );
