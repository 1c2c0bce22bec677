import { basename, dirname } from 'node:path';
import { Call } from './call.ts';
import { everydayModels } from './models.ts';
import type { Context, Simulation } from './simulation.ts';
import type { State } from './state.ts';
import { isDefinite, isKnown, startsKnown, unknownStream } from './values.ts';

export const loadAllModels = async () => (await import('./all-models.ts')).allModels;

const modelsOf = async (name: string) =>
  (everydayModels.byName.has(name) ? everydayModels : await loadAllModels()).of(name);

export function recordExec(simulation: Simulation, argv: readonly string[], state: State, context: Context): void {
  simulation.emit({
    kind: 'exec',
    argv: argv.map((word) => (isKnown(word) ? word : undefined)),
    cwd: isKnown(state.cwd) && !context.remote ? state.cwd : undefined,
  });
}

/** Follows a file that is run by its path. Resolves to false if it is not a script. */
async function runScript(call: Call, file: string): Promise<boolean> {
  const text = await call.code(call.files.script(file));
  if (!startsKnown(text) || text.includes('\0')) return false;
  const interpreter = /^#!(.*)/.exec(text)?.[1]?.trim().split(/\s+/);
  if (interpreter) await call.exec([...interpreter, file, ...call.args]);
  else await call.shellFile(file, call.args);
  return true;
}

async function runModels(call: Call, word: string): Promise<void> {
  const download = call.originsOf(word).find((origin) => origin.kind === 'download');
  if (download) call.refuseDownload(download.url);
  const models = await modelsOf(call.name);
  const isLauncher = /^(?:gradlew|mvnw)$/.test(call.name);
  const isInstalled = (isLauncher || dirname(word).endsWith('bin')) && models.length > 0 && !call.files.isNew(word);
  // A project's own `./test` or `./install` is not the program of that name.
  if (word.includes('/') && !isInstalled && isDefinite(word) && (await runScript(call, word))) return;
  for (const model of models) await model.run(call);
  const asksForHelp = call.args.length === 1 && ['--help', '--version'].includes(call.args[0] ?? '');
  // A compiled `./wipe` may be the tool of that name, or anything else.
  const mayBeOther = word.includes('/') && !isInstalled;
  if ((mayBeOther || models.every((model) => model.partial)) && !asksForHelp) call.unknown();
}

/** Works out what a program would do, by its model or its script. Resolves to whether it succeeds. */
export async function runProgram(
  simulation: Simulation,
  argv: readonly string[],
  state: State,
  context: Context,
): Promise<boolean | undefined> {
  await simulation.step(argv.length);
  recordExec(simulation, argv, state, context);
  const [word = '', ...args] = argv;
  const name = basename(word)
    .toLowerCase()
    .replace(/\.(?:exe|cmd)$/, '');
  const call = new Call(name, args, simulation, state, context);
  await runModels(call, word);
  if (!call.printed)
    call.print(unknownStream(call.stdin.origins.filter(({ kind }) => kind === 'download' || kind === 'output')));
  return call.ok;
}
