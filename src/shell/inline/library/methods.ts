import { MOST_LINE_LENGTH } from '../../patterns.ts';
import { fillHoles, isKnown, linesOf, UNKNOWN } from '../../values.ts';
import type { Invocation, Library, Model } from '../invocation.ts';
import { asValue, plainOf, Thing, truthOf, type Value } from '../values.ts';
import { captured, matches, someAre } from './builtins.ts';

/** Whether a list, a dictionary or a text has an item, a key or a part. */
export function contains(whole: Value, part: Value): Value {
  const wanted = plainOf(part);
  const items = whole instanceof Map ? [...whole.keys()] : Array.isArray(whole) ? whole.map(plainOf) : undefined;
  if (wanted === undefined) return UNKNOWN;
  if (items) return items.some((item) => item === wanted) || (items.some((item) => item === undefined) && UNKNOWN);
  return typeof whole === 'string' ? whole.includes(String(wanted)) || (!isKnown(whole) && UNKNOWN) : UNKNOWN;
}

async function rounds(it: Invocation): Promise<[item: Value, result: Value][]> {
  const [receiver = UNKNOWN, action = UNKNOWN] = it.args;
  // Ruby's `&:name` calls that method of each item.
  const callee = typeof action === 'string' ? new Thing(`method.${action}`) : action;
  return it.evaluation.applyToEach(callee, await it.scene.items(receiver));
}

const keeping =
  (unwanted: boolean): Model =>
  async (it) => {
    const [receiver = UNKNOWN, test] = it.args;
    const results =
      test instanceof RegExp
        ? (await it.scene.items(receiver)).map((item) => [item, matches(test, it.scene.text(item))] as const)
        : await rounds(it);
    return results.filter(([, result]) => truthOf(result) !== unwanted).map(([item]) => item);
  };

const onText =
  (change: (text: string, it: Invocation) => Value): Model =>
  async (it) =>
    change(await it.scene.spell(it.text()), it);

const hasEdge =
  (test: (text: string, edge: string) => boolean): Model =>
  (it) => {
    const [text = '', ...edges] = it.texts;
    return edges.some((edge) => test(text, edge)) || (!isKnown(it.texts.join('')) && UNKNOWN);
  };

function split(text: string, it: Invocation): Value {
  const separator = it.positional[1] ?? /\s+/;
  if (fillHoles(text, '') === '' && text !== '') return text;
  const isSafe = !(separator instanceof RegExp) || /^[^(]{1,8}$/.test(separator.source);
  if (!isSafe) return it.scene.blur(text);
  return (it.positional.length > 1 ? text : text.trim()).split(separator instanceof RegExp ? separator : it.text(1));
}

function replace(it: Invocation): Value {
  const [text = UNKNOWN, pattern, replacement] = it.args;
  // Cutting off what follows `=` is the usual way to list the names in an env file.
  if (pattern instanceof RegExp && /=\(?\.[*+]/.test(pattern.source) && !/\$\d/.test(it.text(2))) return UNKNOWN;
  const isDecidable =
    typeof text === 'string' &&
    typeof replacement === 'string' &&
    isKnown(text) &&
    text.length + replacement.length <= MOST_LINE_LENGTH;
  if (isDecidable && pattern instanceof RegExp) return text.replace(pattern, replacement);
  return isDecidable && typeof pattern === 'string' && isKnown(pattern)
    ? text.replaceAll(pattern, replacement)
    : it.scene.blur(text, replacement ?? '');
}

const ofDictionary =
  (part: (dictionary: Map<string, Value>) => Value): Model =>
  ({ args: [receiver = UNKNOWN], scene, name }) =>
    receiver instanceof Map ? part(receiver) : name === 'keys' ? UNKNOWN : scene.blur(receiver);

/** The methods of texts, lists and dictionaries, under their names in all four languages. */
export const methods: Library = {
  'forEach each each_line each_entry each_pair map collect': async (it) =>
    (await rounds(it)).map(([, result]) => result),
  'flatMap flat_map': async (it) => (await rounds(it)).flatMap(([, result]) => result),
  'filter select grep': keeping(false),
  reject: keeping(true),
  'some any?': async (it) =>
    asValue(
      someAre(
        true,
        (await rounds(it)).map(([, result]) => result),
      ),
    ),
  'append push add extend': ({ name, args: [list, ...items] }) => {
    if (Array.isArray(list) && list.length < 10_000)
      list.push(...(name === 'extend' ? items.flat() : items).slice(0, 10_000));
  },
  'shift pop': ({ name, args: [list = UNKNOWN] }) =>
    Array.isArray(list) && truthOf(list) !== undefined ? (list[name === 'pop' ? 'pop' : 'shift']() ?? null) : UNKNOWN,
  'first last at': ({ name, args: [list = UNKNOWN, index], scene }) =>
    Array.isArray(list) ? list.at(name === 'last' ? -1 : Number(index ?? 0)) : scene.blur(list),
  // A parser of settings takes in the file that it is told to read.
  read: (it) => {
    const [receiver] = it.args;
    return receiver instanceof Map ? void receiver.set(UNKNOWN, it.scene.read(it.text())) : receiver;
  },
  'toString to_s to_a decode encode text sort reverse uniq compact freeze dup copy': ({ args }) => args[0],
  'flat flatten concat': ({ args }) => args.flat().flat().slice(0, 10_000),
  slice: ({ args: [whole = UNKNOWN, from = 0, to = Infinity], scene }) => {
    const isDecidable = Array.isArray(whole) || (typeof whole === 'string' && isKnown(whole));
    if (isDecidable && typeof from === 'number' && typeof to === 'number') return whole.slice(from, to);
    // A few characters of a secret are shown on purpose, to tell which one it is.
    return typeof to === 'number' && to > 0 && to <= 8 ? UNKNOWN : scene.blur(whole);
  },
  join: async (it) => {
    const [list = UNKNOWN, separator = ','] = it.scene.language === 'python' ? it.args.toReversed() : it.args;
    return it.scene.join(
      (await it.scene.items(list)).map((item) => it.scene.text(item)),
      it.scene.text(separator),
    );
  },
  'strip rstrip trim trimEnd chomp': onText((text, it) =>
    it.args.length > 1 ? text.replace(/[\n/]$/, '') : text.trim(),
  ),
  'splitlines lines readlines': onText(linesOf),
  split: onText(split),
  partition: (it) => {
    const [head = '', ...rest] = it.text().split(it.text(1));
    return rest.length > 0 ? [head, it.text(1), rest.join(it.text(1))] : it.scene.blur(head);
  },
  'lower toLowerCase downcase': (it) => it.text().toLowerCase(),
  'replace replaceAll sub gsub': replace,
  format: (it) => {
    let position = 0;
    return it
      .text()
      .replace(/\{(\w*)\}/g, (_, key: string) =>
        /^\d*$/.test(key) ? it.text(1 + (key === '' ? position++ : Number(key))) : it.text(-1, key),
      );
  },
  'startswith startsWith start_with?': hasEdge((text, edge) => text.startsWith(edge)),
  'endswith endsWith end_with?': hasEdge((text, edge) => text.endsWith(edge)),
  'includes include? has key?': ({ args: [whole = UNKNOWN, part = UNKNOWN] }) => contains(whole, part),
  'test search match match? matchAll scan findall': (it) => {
    const text = it.scene.text(it.args.find((arg) => !(arg instanceof RegExp)));
    const pattern = it.args.find((arg) => arg instanceof RegExp);
    const result = matches(pattern, text);
    return result === false || /^test$|\?$/.test(it.name) ? result : captured(it.scene, pattern, text);
  },
  keys: ofDictionary((dictionary) => [...dictionary.keys()]),
  values: ofDictionary((dictionary) => [...dictionary.values()]),
  'items entries': ofDictionary((dictionary) => [...dictionary]),
  'get fetch': (it) => {
    const [receiver = UNKNOWN, key = UNKNOWN, fallback = null] = it.args;
    return receiver instanceof Map && plainOf(key) !== undefined
      ? (receiver.get(it.scene.text(key)) ?? fallback)
      : it.scene.blur(receiver);
  },
  // They tell something about a value without showing it.
  'sections length size count empty? nil? index indexOf find hexdigest digest close': () => UNKNOWN,
};
