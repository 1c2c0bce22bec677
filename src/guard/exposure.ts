import { basename, dirname } from 'node:path';
import type { ReadEffect, Search, WriteEffect } from '../core/effect.ts';
import { listSome } from '../core/text.ts';
import { globTest, MOST_LINE_LENGTH, safeRegex } from '../shell/patterns.ts';
import { matchHead } from '../workspace/changes.ts';
import { textOf } from '../workspace/facts.ts';
import { isWithin, lineage, slashed } from '../workspace/paths.ts';
import { holdsSecrets, isPlainSetting, secretKind } from '../workspace/secret-files.ts';
import type { Concern, Scene } from './scene.ts';

/** Whether a search of a file shows nothing, or only settings such as `PORT=3000`. */
function findsOnlyPlain(text: string | undefined, { pattern, ignoreCase, invert, context }: Search): boolean {
  if (text === undefined || pattern === undefined || invert || context) return false;
  const regex = safeRegex(pattern, ignoreCase ? 'i' : '');
  const isShown = (line: string) => line.length > MOST_LINE_LENGTH || regex?.test(line) !== false;
  return text.split(/\r?\n/).every((line) => line.trim() === '' || isPlainSetting(line) || !isShown(line));
}

async function isSecret(
  { facts, places, ledger }: Scene,
  path: string,
  { via = path, search }: Partial<ReadEffect> = {},
): Promise<boolean> {
  if (!holdsSecrets(facts, path) && !(via !== path && holdsSecrets(facts, via))) return false;
  if (search && findsOnlyPlain(textOf(facts, path), search)) return false;
  const kind = secretKind(path) ?? secretKind(via);
  if (kind === 'credentials' || kind === undefined) return true;
  if (
    facts.entry(path).type === 'missing' ||
    path.includes('node_modules') ||
    (kind === 'key' && places.isScratch(path))
  )
    return false;
  if (kind !== 'env') return !ledger.owns(path);
  // Frameworks commit defaults under names such as `.env.test`.
  const root = /^\.env\.(?:test|development|ci)$/.test(basename(path)) ? facts.repository(path)?.root : undefined;
  return root === undefined || !(await matchHead(facts, root, [path]))?.has(path);
}

async function secretsUnder(scene: Scene, read: ReadEffect): Promise<string[]> {
  const { path, search, sentTo } = read;
  if (await isSecret(scene, path, read)) return [path];
  // What a search of a folder would show is for the secret scanner to find out.
  if (sentTo === undefined || scene.facts.entry(path).type !== 'folder') return [];
  const excluded = (search?.globs ?? []).flatMap((glob) =>
    glob.startsWith('!') ? globTest(glob.replace(/^!(?:\.?\/)?|\/$/g, '')) : [],
  );
  const isExcluded = (file: string) =>
    [...lineage(file)].some(
      (each) => isWithin(each, path) && excluded.some((test) => test(basename(each)) || test(slashed(path, each))),
    );
  const files = (await scene.survey.holdings(path)).map((holding) => holding.path);
  return files.filter((file) => holdsSecrets(scene.facts, file) && !isExcluded(file));
}

async function readConcern(scene: Scene, read: ReadEffect): Promise<Concern | undefined> {
  const { places, locations } = scene;
  if (isWithin(read.path, scene.facts.realPath(locations.state))) {
    const reason = `${places.describe(read.path)} is part of gatehook's own records, which hold copies of secret files.`;
    return { rule: 'self-protection', reason, instead: 'Use `gatehook log` or `gatehook undo --list`.' };
  }
  const secrets = await secretsUnder(scene, read);
  if (secrets.length === 0) return undefined;
  const names = listSome(secrets.map((path) => places.describe(path)));
  if (read.sentTo !== undefined) {
    const reason = `This would send the secrets in ${names} to ${read.sentTo}.`;
    return {
      rule: 'secret-exposure',
      reason,
      instead: 'Leave that out, or send a template or the public key in its place.',
    };
  }
  const instead =
    secretKind(read.via ?? read.path) === 'env'
      ? `List its names with \`cut -d= -f1 ${names}\`, or use it unseen: \`set -a; . ${names}; set +a; command\`.`
      : `Hand its path to the program that needs it, or read it with the values hidden: \`gatehook secrets --redact ${names}\`.`;
  return { rule: 'secret-exposure', reason: `This would put the secrets in ${names} into the conversation.`, instead };
}

/** A secret that is copied to a plain name is no longer known for what it is. */
async function copyConcern(scene: Scene, { path, sources = [] }: WriteEffect): Promise<Concern | undefined> {
  const { places } = scene;
  for (const source of sources) {
    const staysHome = secretKind(source) !== 'credentials' || dirname(path) === dirname(source);
    const keepsName =
      secretKind(path) !== undefined || (basename(path).startsWith(basename(source)) && secretKind(source) !== 'env');
    if ((keepsName && staysHome) || !(await isSecret(scene, source))) continue;
    return {
      rule: 'secret-exposure',
      reason: `This would copy the secrets in ${places.describe(source)} to ${places.describe(path)}, where nothing protects them.`,
      instead:
        "Use it where it is. For a template, copy the names alone: `sed 's/=.*/=/' .env`. For a backup, use a name such as .env.bak.",
    };
  }
  return undefined;
}

/** Files of secrets that would be shown, sent or copied. They are known by name; the secret scanner goes by content. */
export async function exposures(scene: Scene): Promise<Concern[]> {
  for (const effect of scene.effects) {
    const isExposed = effect.kind === 'read' && (effect.shown || effect.sentTo !== undefined);
    const concern = isExposed
      ? await readConcern(scene, effect)
      : effect.kind === 'write'
        ? await copyConcern(scene, effect)
        : undefined;
    if (concern) return [concern];
  }
  return [];
}
