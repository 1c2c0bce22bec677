/**
 * A hook that runs in process spends most of its time compiling. Node 20 keeps no compiled code between runs, so this
 * loads the package's own files with V8's code cache, which is also why they are built as CommonJS.
 */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { buildId, distFile } from '../core/package.ts';
import { writeAtomically } from '../state/files.ts';
import type * as InProcess from './in-process.entry.ts';

const CHECKSUM_BYTES = 20;

/** V8 trusts what it is given, and would crash on a damaged file. */
const checksum = (data: Buffer) => createHash('sha1').update(data).digest();

function readCache(path: string): Buffer | undefined {
  try {
    const stored = readFileSync(path);
    const data = stored.subarray(CHECKSUM_BYTES);
    return checksum(data).equals(stored.subarray(0, CHECKSUM_BYTES)) ? data : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(path: string, script: Script): void {
  try {
    const data = script.createCachedData();
    writeAtomically(path, Buffer.concat([checksum(data), data]));
  } catch {
    // The next run is only slower.
  }
}

/** Node's own modules that few events need. Each exports a plain object. */
const SLOW_TO_LOAD = /^node:(?:child_process|fs\/promises|https?|net|os|timers\/promises|worker_threads|zlib)$/;

function onFirstUse(load: () => object): object {
  let loaded: object | undefined;
  const module = () => (loaded ??= load());
  const traps: ProxyHandler<object> = {
    get: (_target, key): unknown => Reflect.get(module(), key),
    ownKeys: () => Reflect.ownKeys(module()),
  };
  return new Proxy({}, traps);
}

export function loadInProcess(stateFolder: string): typeof InProcess {
  const folder = join(stateFolder, 'code', `${buildId()}-${process.version}`);
  const requireOutside = createRequire(distFile('build-id'));
  const modules = new Map<string, { exports: unknown }>();
  const uncached = new Map<string, Script>();

  function load(id: string): unknown {
    if (SLOW_TO_LOAD.test(id)) return onFirstUse(() => requireOutside(id) as object);
    // This very file is part of `base`, which is loaded already.
    if (!id.startsWith('./') || id.startsWith('./base-')) return requireOutside(id);
    const loaded = modules.get(id);
    if (loaded) return loaded.exports;
    const module = { exports: {} };
    modules.set(id, module);
    const [filename, cacheFile] = [distFile(id), join(folder, `${id}.v8`)];
    const cachedData = readCache(cacheFile);
    const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
    const script = new Script(source, { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) uncached.set(cacheFile, script);
    (script.runInThisContext() as (...args: unknown[]) => void)(module.exports, load, module, filename, distFile(''));
    return module.exports;
  }

  // At exit, the cache also holds the functions that were compiled on their first call.
  process.once('exit', () => uncached.forEach((script, path) => writeCache(path, script)));
  return load('./in-process.js') as typeof InProcess;
}
