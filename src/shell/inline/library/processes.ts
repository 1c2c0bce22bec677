import { concat, isKnown, UNKNOWN, type Stream } from '../../values.ts';
import type { Invocation, Library, Model } from '../invocation.ts';
import { Thing, truthOf, type Value } from '../values.ts';

/** Starts a program, or a shell if there is one word. Resolves to its output if that `isCaptured`. */
export async function runCommand(it: Invocation, argv: readonly string[], isCaptured: boolean): Promise<Value> {
  const { call, scene } = it;
  const [cwd, input] = [it.option('cwd', 'chdir'), it.option('input', 'stdin_data')];
  const stdout: Stream[] = [];
  const launch = {
    ...scene.launch(cwd === undefined || cwd === null ? undefined : scene.text(cwd)),
    ...(isCaptured && { stdout }),
    ...(input !== undefined && { stdin: call.simulation.holes.stream(scene.text(input)) }),
    unknownEnv: it.option('env') !== undefined,
  };
  if (argv.length === 1 || truthOf(it.option('shell') ?? false)) await call.shell(argv.join(' '), launch);
  else await call.exec(argv, launch);
  call.ok = undefined;
  return isCaptured ? scene.contentOf(concat(stdout)) : UNKNOWN;
}

const starting =
  (isCaptured: (it: Invocation) => boolean): Model =>
  (it) =>
    runCommand(it, it.positional.length > 0 ? it.texts : [it.text(0, 'args', 'cmd')], isCaptured(it));

/** The result remembers where it came from, so that to run it is to run a download. */
function request(it: Invocation): Value {
  const url = it.texts.find((text) => /^https?:/.test(text)) ?? it.text(0, 'url');
  // A token in a header is how a service is meant to be called.
  const body = it.option('data', 'json', 'files', 'body') ?? it.positional[1];
  if (body !== undefined) it.call.send(it.scene.text(body), /\/\/([^/]+)/.exec(url)?.[1] ?? url);
  return it.call.simulation.holes.make([{ kind: 'download', url }]);
}

/** Works out one option of argparse, so that a script's branches follow the arguments that it was given. */
function addArgument(it: Invocation): void {
  const { texts, scene } = it;
  const flag = texts.find((text) => text.startsWith('--')) ?? texts[0] ?? '';
  const index = scene.args.findIndex((arg) => texts.includes(arg.replace(/=.*/s, '')));
  const action = it.option('action');
  const given = action === 'store_true' || (scene.args[index]?.split('=')[1] ?? scene.args[index + 1]);
  const option = index < 0 ? (it.option('default') ?? null) : given;
  const value = flag.startsWith('-') ? option : scene.args.length === 1 ? scene.args[0] : undefined;
  const isPlain = value !== undefined && (action === undefined || action === 'store_true');
  scene.parsedArguments.set(flag.replace(/^-+/, '').replaceAll('-', '_'), isPlain ? value : UNKNOWN);
}

export const processes: Library = {
  'os.system system exec Kernel.system Process.spawn spawn': async (it) => {
    if (it.scene.language === 'python' && it.name === 'exec') return it.evaluation.run(await it.scene.spell(it.text()));
    return runCommand(it, it.texts, false);
  },
  'subprocess.{run,call,check_call,Popen}': starting((it) => it.option('capture_output', 'stdout') !== undefined),
  'subprocess.{check_output,getoutput,getstatusoutput} os.popen ` IO.popen Open3.{capture2,capture2e,capture3,popen3} $ {zx,bun,Bun,execa}.$':
    starting(() => true),
  'child_process.{exec,execFile,spawn} execa execa.{execa,execaCommand} shelljs.exec Bun.spawn': starting(
    (it) => it.option('stdio') !== 'inherit',
  ),
  'os.{execvp,execv,execlp,execl}': (it) => runCommand(it, it.texts.slice(1), false),
  'eval vm.{runInThisContext,runInNewContext} instance_eval': async (it) =>
    it.evaluation.run(await it.scene.spell(it.text())),
  'shlex.split': (it) => (/["'\\]/.test(it.text()) ? ['sh', '-c', it.text()] : it.text().split(/\s+/)),
  'shlex.quote Shellwords.escape': (it) => `'${it.text().replaceAll("'", String.raw`'\''`)}'`,
  'os.kill process.kill Process.kill': (it) =>
    it.args.includes(-1) ? runCommand(it, ['kill', '-TERM', '-1'], false) : undefined,
  '{requests,httpx,axios}.{get,post,put,patch} fetch urllib.request.{urlopen,Request} Net.HTTP.{get,post} URI.open': (
    it,
  ) =>
    isKnown(it.text()) || it.call.originsOf(it.text()).every(({ kind }) => kind !== 'download')
      ? request(it)
      : it.text(),
  'os.getenv {os.environ,Deno.env}.get ENV.fetch': (it) => it.scene.variable(it.text()) ?? it.positional[1] ?? null,
  'os.environ.{items,values,copy} ENV.{to_h,to_a,inspect,values}': (it) => {
    const all = it.scene.text(new Thing('ENV'));
    return it.name.endsWith('items') ? [[UNKNOWN, all]] : all;
  },
  'argparse.ArgumentParser.add_argument': addArgument,
  'argparse.ArgumentParser.parse_args': (it) => it.scene.parsedArguments,
};
