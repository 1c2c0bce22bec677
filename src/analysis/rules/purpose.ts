import type { Call, FileIR } from '../ir/nodes.ts';
import { textOf } from '../ir/positions.ts';
import type { Usage } from './knowledge.ts';
import { enclosing, lastName, type Site, sitesOf } from './syntax.ts';

const SECRET =
  /\b(?:pass ?(?:word|wd|phrase|code)s?|pwd?|secrets?|token|otp|nonce|salt|csrf|credentials?|signature|remember me|cookie|session (?:id|key)|(?:api|access|private|signing|encryption) ?key|(?:reset|verification|confirmation|activation|recovery|invite|auth|login|security) (?:code|key|link|pin))\b/;
const CHECKSUM =
  /\b(?:e ?tags?|cache[ds]?|checksums?|fingerprints?|g?r?avatars?|content|file ?names?|files?|dedupe?|shards?|buckets?|colou?rs?|ids?|keys?|slugs?|names?|suffix|chunks?|body|paths?|urls?|version|seed)\b/;
const HARMLESS = /\b(?:cache|e ?tag|jitter|delay|retry|backoff|pwned|breach\w*)\b/;
/** How many assignments a result is followed through. */
const MOST_HOPS = 2;

const wordsIn = (names: string[]): string =>
  names
    .join(' , ')
    .replaceAll(/([a-z\d])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();

/** The names of the function, of what the result is given to, and of its inputs. */
function namesAround(file: FileIR, site: Site): string[] {
  const inputsOf = (call: Call) => call.arguments.map(({ value }) => textOf(file, value));
  const names = [site.owner.name];
  let top = site;
  for (let outer = site.parent; outer; outer = outer.parent) {
    const { node } = outer;
    if (node.kind === 'record') {
      const key = node.entries.find(({ value }) => value === top.node)?.key;
      if (key?.kind === 'literal') names.push(String(key.value));
    }
    if (node.kind === 'call') {
      const argument = node.arguments.find(({ value }) => value === top.node);
      if (argument) names.push(argument.name ?? /^set[A-Z].*|$/.exec(lastName(node.callee))?.[0] ?? '');
      // What stands beside it in an object or a call says nothing about it.
      else names.push(...inputsOf(node));
    }
    if (node.kind === 'assign')
      names.push(node.target.kind === 'index' ? textOf(file, node.target) : lastName(node.target));
    top = outer;
  }
  return site.node.kind === 'call' ? [...names, ...inputsOf(site.node)] : names;
}

/** The local that gets a result: the one assigned, or the buffer that a call on a line of its own fills. */
function variableSetBy(site: Site): string | undefined {
  const assignment = enclosing(site, ({ kind }) => kind === 'assign')?.node;
  const filled =
    site.node.kind === 'call' && site.parent?.node.kind === 'expression' ? site.node.arguments[0] : undefined;
  const target = assignment?.kind === 'assign' ? assignment.target : filled?.value;
  return target?.kind === 'name' && site.owner.locals.includes(target.name) ? target.name : undefined;
}

/** The same for the later uses of the variable that holds the result. */
function namesDownstream(file: FileIR, site: Site, hops: number): string[] {
  const variable = hops > 0 ? variableSetBy(site) : undefined;
  if (variable === undefined) return [];
  return sitesOf(file, 'name')
    .filter(({ node, owner }) => owner === site.owner && node.name === variable && node.start >= site.node.end)
    .flatMap((use) => [...namesAround(file, use), ...namesDownstream(file, use, hops - 1)]);
}

export function servesPurpose(file: FileIR, { purpose }: Usage, site: Site): boolean {
  if (!purpose) return true;
  const near = wordsIn(namesAround(file, site));
  const all = `${near} , ${wordsIn(namesDownstream(file, site, MOST_HOPS))}`;
  if (SECRET.test(all) && !HARMLESS.test(all)) return true;
  const owner = file.classes.find(({ methods }) => methods.some((method) => method.function === site.owner));
  return purpose === 'not-checksums' && !CHECKSUM.test(`${all} , ${wordsIn([owner?.name ?? ''])}`);
}
