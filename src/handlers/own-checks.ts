import { isAbsolute, resolve } from 'node:path';
import { messageOf } from '../core/errors.ts';
import type { Moment } from '../core/event.ts';
import { digest } from '../core/text.ts';
import type { CheckContext } from '../policy/check.ts';
import type { CheckFile } from '../policy/sections/handlers.ts';
import { readText } from '../state/files.ts';
import { askHost } from './hosts.ts';
import type { Said } from './reply.ts';

/** By a check's path and content, so that it is not troubled with other events. */
const knownMoments = new Map<string, readonly Moment[]>();

export const checkPath = (file: string, root: string, home: string): string =>
  file.startsWith('~/') ? resolve(home, file.slice(2)) : resolve(root, file);

/** Such a path in the user's own policy leads into whichever repository is open. */
export const isProjectRelative = (file: string): boolean => !isAbsolute(file) && !file.startsWith('~/');

/** Resolves to `undefined` for a check that is not about this moment. */
export async function runOwnCheck({ file, timeout }: CheckFile, context: CheckContext): Promise<Said | undefined> {
  const { effects, project, locations } = context;
  const { accepts: _accepts, payload: _payload, ...event } = context.event;
  const { root } = project;
  const path = checkPath(file, root, locations.home);
  try {
    const source = readText(path);
    if (source === undefined) return { failure: 'does not exist' };
    const key = digest(path + source);
    if (knownMoments.get(key)?.includes(event.moment) === false) return undefined;
    const setting = { key, root, env: event.env, sessionId: event.sessionId, seconds: timeout };
    const { moments, result } = await askHost('check', { path, input: { event, effects, root } }, setting, context);
    if (knownMoments.size > 1000) knownMoments.clear();
    knownMoments.set(key, moments);
    return moments.includes(event.moment) ? result : undefined;
  } catch (error) {
    return { failure: messageOf(error) };
  }
}
