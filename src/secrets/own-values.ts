import { join } from 'node:path';
import type { Environment } from '../core/event.ts';
import { entriesOf } from '../state/files.ts';
import { isSecretValue, isUuid } from './detectors/assignments.ts';
import { isFirebaseKeyName } from './detectors/public-keys.ts';
import { envFileKind, readingsIn } from './env-files.ts';
import { stateOf } from './files.ts';
import { hintsAtSecret, isPublicName, secretKindOf } from './names.ts';
import { isRandom } from './randomness.ts';
import { type OwnValue, scan } from './scan.ts';
import { readScannable } from './text.ts';

/** Where a project's own secrets are. */
export interface Origin {
  /** Absent when the project is on another machine. */
  root?: string;
  env: Environment;
}

const SHORTEST = 12;
const MOST_FOLDERS = 200;
const MOST_PROJECTS = 32;

/** Env files are looked for at the root, one folder down, and in the packages of a monorepo. */
const PACKAGE_GROUPS = /^(?:apps|packages|services)$/;
const SKIPPED = /^(?:\.(?!devcontainer)|node_modules$|vendor$|tests?$|examples?$|fixtures$)/;

/** The secrets in one variable: a part of it, such as the password of a URL, or else the whole. */
function secretsOf(variable: string, value: string, isTelling: boolean): OwnValue[] {
  if (value.startsWith('AIza') && isFirebaseKeyName(variable)) return [];
  const parts = scan(value).map((secret) => secret.value);
  const isWhole = parts.length === 0 && isTelling && !/\s/.test(value) && isSecretValue(value);
  return (isWhole ? [value] : parts)
    .filter((part) => part.length >= SHORTEST && isRandom(part))
    .flatMap((part) => [...new Set([part, encodeURIComponent(part)])])
    .map((part) => ({ variable, value: part }));
}

/** A value, and each of its lines if it has several. Not those of a PEM file, which may be public or the same in all. */
const withLines = (value: string): string[] =>
  value.includes('\n') && !value.includes('-----BEGIN ')
    ? [value, ...value.split('\n').map((line) => line.trim())]
    : [value];

/** As long as a commit's id, or another common digest. */
const HASH = /^(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{56}|[\da-f]{64}|[\da-f]{96}|[\da-f]{128})$/i;

/** In an env file even a name that says nothing may hold a secret, if the value is too long to be an id and is no hash. */
function isLikelySecret(name: string, value: string): boolean {
  if (isPublicName(name)) return false;
  if (secretKindOf(name)) return true;
  return HASH.test(value) ? hintsAtSecret(name) : value.length >= 16 && !isUuid(value);
}

interface Known {
  /** Of every folder and file that was read. */
  stamps: Map<string, string>;
  values: OwnValue[];
}

function readEnvFiles(root: string): Known {
  const stamps = new Map<string, string>();
  const variables = { values: [] as [string, string][], template: [] as [string, string][] };
  const folders = [{ path: root, descends: true }];
  for (const folder of folders) {
    stamps.set(folder.path, stateOf(folder.path).stamp);
    for (const entry of entriesOf(folder.path)) {
      const path = join(folder.path, entry.name);
      if (entry.isDirectory()) {
        if (!folder.descends || SKIPPED.test(entry.name) || folders.length >= MOST_FOLDERS) continue;
        folders.push({ path, descends: folder.path === root && PACKAGE_GROUPS.test(entry.name) });
        continue;
      }
      const kind = envFileKind(entry.name);
      if (!kind) continue;
      stamps.set(path, stateOf(path).stamp);
      for (const variable of readingsIn(readScannable(path))) variables[kind].push(variable);
    }
  }
  // A value that the template holds too came with the repository.
  const shared = new Set(variables.template.map(([, value]) => value));
  const values = variables.values
    .filter(([name, value]) => !shared.has(value) && !/(?:^|_)PUBLIC_/.test(name))
    .flatMap(([name, value]) => withLines(value).flatMap((part) => secretsOf(name, part, isLikelySecret(name, part))));
  return { stamps, values };
}

/** In memory only, and checked against the disk at each use. */
const byRoot = new Map<string, Known>();

function fromEnvFiles(root: string): OwnValue[] {
  const known = byRoot.get(root);
  if (known && [...known.stamps].every(([path, stamp]) => stateOf(path).stamp === stamp)) return known.values;
  if (byRoot.size >= MOST_PROJECTS) byRoot.clear();
  const fresh = readEnvFiles(root);
  byRoot.set(root, fresh);
  return fresh.values;
}

/** An event's environment is asked about many times, and goes with the event. Only the process's own can change. */
const byEnvironment = new WeakMap<Environment, OwnValue[]>();

/** The variables of an environment that hold a secret. */
export function secretVariables(env: Environment): OwnValue[] {
  const values =
    byEnvironment.get(env) ??
    Object.entries(env).flatMap(([name, value = '']) =>
      value.length >= SHORTEST && !/^(?:OLD)?PWD$/.test(name)
        ? withLines(value).flatMap((part) => secretsOf(name, part, secretKindOf(name) !== undefined))
        : [],
    );
  if (env !== process.env) byEnvironment.set(env, values);
  return values;
}

/** The long, random values of the project's env files and of the environment's secret-looking variables. */
export const ownValues = ({ root, env }: Origin): OwnValue[] => [
  ...(root === undefined ? [] : fromEnvFiles(root)),
  ...secretVariables(env),
];
