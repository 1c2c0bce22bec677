import { globTest, MOST_LINE_LENGTH, safeRegex } from '../../patterns.ts';
import { FRESH, isKnown, UNKNOWN } from '../../values.ts';
import type { Invocation, Library } from '../invocation.ts';
import { ENVIRONMENT, type Scene } from '../scene.ts';
import { asValue, plainOf, Thing, truthOf, type Value } from '../values.ts';

const MOST_ROUNDS = 20;

export function matches(pattern: Value | undefined, text: string): Value {
  const isDecidable = pattern instanceof RegExp && isKnown(text) && text.length <= MOST_LINE_LENGTH;
  return isDecidable ? text.search(pattern) >= 0 : UNKNOWN;
}

/** What a pattern takes from a text. One that ends at `=` takes the names of an env file, and no value. */
export function captured(scene: Scene, pattern: Value | undefined, text: string): string {
  const source = pattern instanceof RegExp ? pattern.source : scene.text(pattern);
  return /=\)?$|\[\^[^\]]*=[^\]]*\][*+]\)?$/.test(source) ? UNKNOWN : scene.blur(text);
}

/** Whether some (or with `wanted` false, not all) of the values are true. */
export function someAre(wanted: boolean, values: readonly Value[]): boolean | undefined {
  const truths = values.map(truthOf);
  return truths.includes(wanted) || (truths.includes(undefined) ? undefined : false);
}

function print(it: Invocation): void {
  const file = it.option('file');
  const text = `${it.scene.join(
    it.args.map((arg) => it.scene.text(arg)),
    ' ',
  )}\n`;
  if (file instanceof Thing && file.name === 'file')
    it.scene.write(file.subject ?? UNKNOWN, 'append', it.texts.join(' '));
  else it.scene.print(text);
}

async function importModule(it: Invocation): Promise<Value> {
  const name = it
    .text()
    .replace(/^(?:node|bun):|\/promises$/g, '')
    .replace(/^(?:fs-extra|graceful-fs)$/, 'fs');
  if (/^dotenv\/(?:config|load)$/.test(name)) await it.scene.loadVariables('.env');
  return name.endsWith('.json') ? it.scene.read(name) : new Thing(name);
}

async function dictionaryPart(it: Invocation): Promise<Value> {
  const [source = UNKNOWN] = it.args;
  const isEnvironment = source instanceof Thing && ENVIRONMENT.test(source.name);
  if (source instanceof Map) return it.evaluation.apply(new Thing(`method.${it.name.replace(/.*\./, '')}`), [source]);
  if (it.name.endsWith('keys')) return UNKNOWN;
  return isEnvironment && it.name.endsWith('entries') ? [[UNKNOWN, it.scene.text(source)]] : it.scene.blur(source);
}

export const builtins: Library = {
  'print printf puts p pp say warn die pprint pprint.pprint console.{log,error,warn,info,dir,table} {sys,process}.{stdout,stderr}.write {STDOUT,STDERR,$stdout,$stderr}.{write,puts,print}':
    print,
  'require import __import__ importlib.import_module': importModule,
  'module.createRequire createRequire': () => new Thing('require'),
  include: (it) => void it.scene.included.push(it.text()),
  getattr: (it) => (it.args[0] instanceof Thing ? it.args[0].member(it.text(1)) : UNKNOWN),
  'str String URI URI.parse compile sqlalchemy.text textwrap.dedent': (it) => it.text(),
  'util.promisify Promise.{resolve,all} asyncio.run Object.freeze chomp': (it) => it.args[0],
  'list tuple set frozenset sorted reversed iter Set Array.from sort': (it) =>
    it.args.length > 0 ? it.scene.items(it.args[0] ?? []) : [],
  dict: (it) => it.args[0] ?? new Map(),
  enumerate: async (it) => (await it.scene.items(it.args[0] ?? [])).map((item, index) => [index, item]),
  len: ({ args: [list] }) => (Array.isArray(list) && truthOf(list) !== undefined ? list.length : UNKNOWN),
  range: ({ args }) => {
    const [start, end] = args.length === 1 ? [0, args[0]] : args;
    const isShort =
      typeof start === 'number' && typeof end === 'number' && end - start <= MOST_ROUNDS && args.length < 3;
    return isShort ? Array.from({ length: end - start }, (_, index) => start + index) : [FRESH];
  },
  'map filter': (it) => it.evaluation.apply(new Thing(`method.${it.name}`), [it.args[1] ?? [], it.args[0] ?? UNKNOWN]),
  any: async (it) => asValue(someAre(true, await it.scene.items(it.args[0] ?? []))),
  split: (it) => it.evaluation.apply(new Thing('method.split'), [it.text(1), it.args[0] ?? ' ']),
  join: (it) => it.scene.join(it.texts.slice(1), it.text()),
  'Object.{keys,values,entries} keys values': dictionaryPart,
  're.compile RegExp': (it) => (it.args.length === 1 && isKnown(it.text()) && safeRegex(it.text())) || UNKNOWN,
  're.{search,match}': (it) => {
    const source = it.args.length === 2 ? plainOf(it.args[0] ?? null) : undefined;
    const isMatch =
      typeof source === 'string' &&
      matches(safeRegex(it.name.endsWith('match') ? `^(?:${source})` : source), it.text(1));
    return isMatch === false && typeof source === 'string' ? null : captured(it.scene, it.args[0], it.text(1));
  },
  're.{findall,finditer}': (it) => captured(it.scene, it.args[0], it.text(1)),
  're.sub': (it) =>
    it.evaluation.apply(new Thing('method.replace'), [it.text(2), safeRegex(it.text(), 'g') ?? UNKNOWN, it.text(1)]),
  'fnmatch.fnmatch': (it) => (isKnown(it.texts.join('')) ? globTest(it.text(1))(it.text()) : UNKNOWN),
  'time.{time,strftime} Date.now Time.now time uuid.uuid4 crypto.randomUUID os.getpid': () => FRESH,
  'base64.b64decode atob Base64.decode64 decode_base64': (it) =>
    isKnown(it.text()) ? Buffer.from(it.text(), 'base64').toString() : it.scene.blur(it.text()),
  'Buffer.from': (it) =>
    it.args[1] === 'base64' && isKnown(it.text()) ? Buffer.from(it.text(), 'base64').toString() : it.text(),
  // These hand on what they are given, in a form that is not worked out.
  '{json,yaml}.{load,loads,dumps,safe_load,safe_dump} JSON.{parse,stringify,generate,pretty_generate} YAML.{load,dump} repr sprintf format util.{inspect,format} base64.b64encode btoa encode_base64 Base64.{encode64,strict_encode64} Dumper':
    (it) => it.scene.blur(...it.args),
};
