import { dirname } from 'node:path';
import { Call, followScript } from '../call.ts';
import { safeRegex } from '../patterns.ts';
import { EMPTY, isKnown, UNKNOWN, type Stream } from '../values.ts';
import { Evaluator } from './evaluator.ts';
import { Scene } from './scene.ts';
import { tokenize, type Language } from './tokens.ts';
import type { Value } from './values.ts';

export interface Code {
  language: Language;
  /** The text itself, or a stream of it. Without either, the text of `file`. */
  source?: string | Stream;
  file?: string;
  args?: readonly string[];
  envFiles?: readonly string[];
  /** The value of the last expression is printed, as with `node -p`. */
  printsResult?: boolean;
  /** The code runs on each line of the files in `args`, as with `perl -n`. */
  lines?: { prints: boolean; inPlace: boolean };
}

/** A longer file is a bundle or a library, and no script. */
const MOST_SCRIPT_LENGTH = 100_000;

const MOST_FILES_SEARCHED = 200;

/** Plain words, which mean the same to Perl and to JavaScript and cannot backtrack. */
const PORTABLE_PATTERN = /^(?:[\w :,'"=<>/-]|\\[b./()]|\.)+$/;

function predefined({ language, file, args = [] }: Code, scene: Scene): Record<string, Value> {
  const path = file === undefined ? UNKNOWN : scene.absolute(file);
  const folder = file === undefined ? '.' : dirname(path);
  if (language === 'python')
    return {
      __name__: '__main__',
      __file__: path,
      'sys.argv': [file ?? '-c', ...args],
      'sys.executable': 'python',
      'os.sep': '/',
    };
  if (language !== 'javascript')
    return { ARGV: [...args], $ARGV: [...args], __FILE__: path, $0: path, __dir__: folder };
  const argv = ['node', ...(file === undefined ? [] : [path]), ...args];
  return {
    __filename: path,
    __dirname: folder,
    'import.meta.dirname': folder,
    'import.meta.url': path,
    'process.argv': argv,
    'process.execPath': 'node',
  };
}

/** The files that `perl -pi` changes. Where the code is only substitutions, those in which one of them matches. */
async function filesChanged(call: Call, code: string, files: readonly string[]): Promise<readonly string[]> {
  const tokens = tokenize(code, 'perl').filter(({ text }) => text !== ';');
  const patterns = tokens.flatMap(({ kind, text, flags = '' }) =>
    kind === 'substitution' && PORTABLE_PATTERN.test(text) && /^[gi]*$/.test(flags) ? (safeRegex(text, 'i') ?? []) : [],
  );
  if (patterns.length < tokens.length || files.length > MOST_FILES_SEARCHED || /\b(?:tr|y)\W/.test(code)) return files;
  const texts = await Promise.all(files.map((file) => call.files.peek(file)));
  return files.filter((_, index) => {
    const text = texts[index] ?? UNKNOWN;
    return !isKnown(text) || patterns.some((pattern) => pattern.test(text));
  });
}

async function evaluate(call: Call, code: Code, text: string): Promise<void> {
  const { args = [], lines } = code;
  const scene = new Scene(call, code.language, args);
  const evaluator = new Evaluator(scene);
  const { variables } = evaluator.globals;
  for (const [name, value] of Object.entries(predefined(code, scene))) variables.set(name, value);
  if (code.source === call.stdin) scene.input = EMPTY;
  if (lines) {
    scene.input = call.input(args);
    scene.isSilent = lines.inPlace;
    for (const name of ['$_', '$F']) variables.set(name, scene.contentOf(scene.input));
  }
  for (const file of code.envFiles ?? []) await scene.loadVariables(file);
  const result = await evaluator.run(text);
  if (code.printsResult) scene.print(`${scene.text(result)}\n`);
  if (lines?.prints) scene.print(scene.blur(variables.get('$_') ?? ''));
  if (lines?.inPlace)
    for (const file of lines.prints ? await filesChanged(call, text, args) : args)
      call.files.write(file, lines.prints || scene.hasPrinted ? 'edit' : 'replace');
}

/** Reports what some Python, JavaScript, Perl or Ruby would do. */
export async function followCode(call: Call, code: Code): Promise<void> {
  const { file = '', source } = code;
  const text = await call.code(source ?? call.files.script(file));
  if (source !== undefined || call.files.isNew(file)) await evaluate(call, code, text);
  else if (text.length <= MOST_SCRIPT_LENGTH) {
    await followScript(call.simulation, call.files.resolve(file) ?? file, call.context, (context) =>
      evaluate(new Call(call.name, call.args, call.simulation, call.state, context), code, text),
    );
  }
  call.unknown();
}
