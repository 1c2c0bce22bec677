import { words } from '../../core/text.ts';
import type { Call } from '../call.ts';
import type { Code } from '../inline/run.ts';
import { Options } from '../options.ts';
import type { Program } from '../program.ts';
import { after } from '../subcommands.ts';

const follow = async (call: Call, code: Code) => (await import('../inline/run.ts')).followCode(call, code);

/** Code given by an option, or else in the file that the first operand names, or else on standard input. */
function codeFrom(call: Call, inline: readonly string[], operands: readonly string[]): Omit<Code, 'language'> {
  if (inline.length > 0) return { source: inline.join('\n'), args: operands };
  const [file = '-', ...args] = operands;
  return file === '-' ? { source: call.stdin, args } : { file, args };
}

async function django(call: Call): Promise<void> {
  const rest = after(call.args, 'shell|shell_plus');
  const inline = rest && new Options(rest, { values: '-c --command' }).values('-c', '--command');
  if (inline) await follow(call, { language: 'python', ...codeFrom(call, inline, []) });
}

async function python(call: Call): Promise<void> {
  // Python's own options end with -c or -m.
  const end = call.args.findIndex((arg) => /^-[A-Za-z]*[cm]$/.test(arg)) + 2;
  const own = end > 1 ? end : call.args.length;
  const options = new Options(call.args.slice(0, own), { values: '-c -m -W -X', stopAtOperand: true });
  const operands = [...options.operands, ...call.args.slice(own)];
  const module = options.value('-m');
  if (options.has('-V', '--version', '-h', '--help')) return;
  if (module === 'json.tool' || module === 'base64')
    call.print(call.simulation.holes.blur(await call.text(call.input(new Options(operands).operands.slice(0, 1)))));
  else if (module !== undefined) await call.exec([module, ...operands]);
  else if (/(?:^|\/)manage\.py$/.test(operands[0] ?? '') && !options.has('-c'))
    await call.exec(['django-admin', ...operands.slice(1)]);
  else if (operands[0] === 'setup.py' && operands.includes('upload')) await call.exec(['twine', 'upload']);
  else await follow(call, { language: 'python', ...codeFrom(call, options.values('-c'), operands) });
}

const NODE_VALUES = `-e --eval -p --print -r --require --import --loader --input-type --env-file -C --conditions --run
  --tsconfig --project`;

export async function javascript(call: Call, args = call.args): Promise<void> {
  const options = new Options(
    args.map((arg) => (arg === '-pe' ? '-p' : arg)),
    { values: NODE_VALUES, stopAtOperand: true },
  );
  const [script, [first, ...rest]] = [options.value('--run'), options.operands];
  if (options.has('-v', '--version', '-h', '--help', '-c', '--check')) return;
  if (script !== undefined) return call.exec(['npm', 'run', '--ignore-scripts', script, '--', ...options.operands]);
  if (options.has('--test')) return call.unknown();
  const inline = options.values('-e', '--eval', '-p', '--print');
  const installed = /(?:^|\/)node_modules\/\.bin\/(.+)|^(ace)$/.exec(first ?? '');
  if (installed && inline.length === 0) return call.exec([installed[1] ?? installed[2] ?? '', ...rest]);
  await follow(call, {
    language: 'javascript',
    ...codeFrom(call, inline, options.operands),
    printsResult: options.has('-p', '--print'),
    envFiles: options.values('-r', '--require', '--import').includes('dotenv/config')
      ? ['.env']
      : options.values('--env-file'),
  });
}

async function perlOrRuby(call: Call): Promise<void> {
  const language = call.name.startsWith('perl') ? 'perl' : 'ruby';
  const values = language === 'perl' ? '-e -E -I' : '-e -r -I -C';
  const options = call.options({ values, attached: '-i -M -m -F -x -W -C -d -V', stopAtOperand: true });
  if (options.has('-v', '-V', '--version', '-h', '-c') && (options.has('-c') || !options.has('-e'))) return;
  const [first = '', ...rest] = options.operands;
  if (/(?:^|\/)(?:rails|rake)$/.test(first) && !options.has('-e')) return call.exec(['rails', ...rest]);
  const lines = options.has('-n', '-p', '-a', '-i')
    ? { prints: options.has('-p'), inPlace: options.has('-i') }
    : undefined;
  await follow(call, { language, ...codeFrom(call, options.values('-e', '-E'), options.operands), lines });
}

async function mongo(call: Call): Promise<void> {
  const options = call.options({
    values: '--eval -f --file --host --port -u --username -p --password --authenticationDatabase',
  });
  if (options.has('--help', '--version')) return;
  const files = [...options.values('-f', '--file'), ...options.operands.filter((word) => word.endsWith('.js'))];
  const inline = options.values('--eval');
  if (inline.length > 0) await follow(call, { language: 'javascript', source: inline.join('\n') });
  if (inline.length === 0 || files.length > 0)
    await follow(call, { language: 'javascript', source: call.input(files) });
}

async function deno(call: Call): Promise<void> {
  const [verb, ...operands] = call.options().operands;
  if (verb === 'run' && /^https?:/.test(operands[0] ?? '')) call.refuseDownload(operands[0] ?? '');
  else if (verb === 'eval' || verb === 'run') await javascript(call, verb === 'eval' ? ['-e', ...operands] : operands);
}

async function railsRunner(call: Call): Promise<void> {
  const [verb = '', code] = call.options({ values: '-e --environment' }).operands;
  if (!/^(?:runner|r)$/.test(verb) || code === undefined) return;
  await follow(call, { language: 'ruby', ...(code.endsWith('.rb') ? { file: code } : { source: code }) });
}

/** Code in these languages is not followed, but it may not come straight from a download. */
async function refuseDownloadedCode(call: Call): Promise<void> {
  const options = call.options({ values: '-r -e -d', stopAtOperand: true });
  const { source, file = '' } = codeFrom(
    call,
    options.values('-r', '-e'),
    options.separator === 0 ? [] : options.operands,
  );
  await call.code(source ?? call.files.script(file));
}

export const programs: Program[] = [
  { names: ['py', /^(?:python|pypy)[\d.]*$/], run: python },
  { names: ['django-admin', 'manage.py'], partial: true, run: django },
  { names: words('node nodejs tsx ts-node zx'), run: javascript },
  { names: ['deno'], partial: true, run: deno },
  { names: ['perl', 'ruby'], run: perlOrRuby },
  { names: ['rails'], partial: true, run: railsRunner },
  { names: words('php lua rscript osascript'), partial: true, run: refuseDownloadedCode },
  { names: ['mongosh', 'mongo'], run: mongo },
];
