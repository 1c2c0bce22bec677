// References and callers of sampled symbols, against the TypeScript language service or pyright, line by line.
// Usage: node bench/guide-accuracy.mjs PEERS PROJECT [--seed N] [--count N] [--cache FILE] [--verbose]
// PEERS is a folder in which `npm install typescript@5 pyright` was run. Symbols are drawn from PROJECT/src.
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { pyrightPeer, typescriptPeer } from './guide-peers.mjs';
import { sample, withServer } from './guide-support.mjs';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    count: { type: 'string', default: '100' },
    cache: { type: 'string' },
    verbose: { type: 'boolean' },
  },
});
const [peers, root] = positionals.map((path) => realpathSync(resolve(path)));
const isPython = existsSync(join(root, 'pyproject.toml'));

async function askPeer() {
  const peer = await (isPython ? pyrightPeer : typescriptPeer)(peers, root, 'src');
  const answers = [];
  for (const symbol of sample(peer.symbols, Number(options.count), Number(options.seed))) {
    const callers = symbol.isCallable ? await peer.callers(symbol) : undefined;
    answers.push({ name: symbol.name, place: symbol.place, references: await peer.references(symbol), callers });
  }
  peer.close();
  return answers;
}

const expected =
  options.cache && existsSync(options.cache) ? JSON.parse(readFileSync(options.cache, 'utf8')) : await askPeer();
if (options.cache) writeFileSync(options.cache, JSON.stringify(expected));

/** The lines that an answer is sure of. Uses through a related method count for TypeScript, but not for pyright. */
function placesIn(pages) {
  let path;
  return pages.flatMap((page) =>
    page
      .split(isPython ? /^(?:Through|Possibly also)/m : /^Possibly also/m)[0]
      .split('\n')
      .slice(1)
      .flatMap((line) => {
        if (!line.startsWith(' ')) path = line;
        const [, own = path, numbers] = /^ (?:(\S+):)?(\d[\d,]*)/.exec(line) ?? [];
        return numbers?.split(',').map((number) => `${own}:${number}`) ?? [];
      }),
  );
}

// Each peer is compared on the files that it has loaded.
const isCompared = (place) => (isPython ? /\.py:/ : /^src\/.*\.tsx?:/).test(place);
/** `@name` calls `name`, as gatehook says, but pyright's call hierarchy leaves that out. */
function isBareDecorator(place) {
  const [path, line] = place.split(':');
  return /^\s*@[\w.]+\s*(?:#.*)?$/.test(readFileSync(join(root, path), 'utf8').split('\n')[line - 1]);
}
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;

await withServer(root, async ({ askAll }) => {
  for (const tool of ['references', 'callers']) {
    const total = { agreed: 0, ours: 0, theirs: 0, symbols: 0, exact: 0, decorators: 0 };
    for (const { name, place, [tool]: places } of expected.filter((symbol) => symbol[tool])) {
      const ours = new Set(placesIn(await askAll(tool, { symbol: place })).filter(isCompared));
      const theirs = new Set(places.filter(isCompared));
      const extra = [...ours].filter((each) => !theirs.has(each));
      const missed = [...theirs].filter((each) => !ours.has(each));
      total.agreed += ours.size - extra.length;
      total.ours += ours.size;
      total.theirs += theirs.size;
      total.symbols++;
      if (isPython && tool === 'callers') total.decorators += extra.filter(isBareDecorator).length;
      if (extra.length + missed.length === 0) total.exact++;
      else if (options.verbose) {
        const some = (label, all) => (all.length > 0 ? ` ${all.length} ${label}: ${all.slice(0, 3).join(' ')}` : '');
        console.log(`  ${name} ${place} of ${theirs.size}:${some('extra', extra)}${some('missed', missed)}`);
      }
    }
    const { agreed, ours, theirs, symbols, exact, decorators } = total;
    console.log(
      `${tool}: precision ${percent(agreed, ours)} (${agreed}/${ours}), recall ${percent(agreed, theirs)} (${agreed}/${theirs}); ${exact} of ${symbols} symbols agree exactly`,
    );
    if (decorators > 0)
      console.log(`  without ${decorators} bare decorators: precision ${percent(agreed, ours - decorators)}`);
  }
});
