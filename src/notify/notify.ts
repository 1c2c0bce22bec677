import { PROBE_SESSION } from '../audit/fired.ts';
import { startDetached } from '../core/detached.ts';
import { messageOf } from '../core/errors.ts';
import type { Environment } from '../core/event.ts';
import { isNested } from '../handlers/nested.ts';
import type { CheckContext } from '../policy/check.ts';
import type { Target } from '../policy/sections/notify.ts';
import type { Delivery } from './deliver.ts';
import { noticeOf, occasionsOf, type Ending, type Notice } from './notice.ts';
import { MOST_WAITING, Outbox } from './outbox.ts';
import { variablesOf } from './targets.ts';

type Setting = Pick<CheckContext, 'event' | 'policy' | 'project' | 'locations'>;

const DESKTOP_VARIABLE = /^(?:PATH|HOME|LANG|LC_\w+|(?:WAYLAND_)?DISPLAY|DBUS_\w+|XDG_\w+|XAUTHORITY|SystemRoot)$/i;

/** A sender takes a moment to start, and one is enough. */
const START_MILLISECONDS = 1000;
const starting = new Map<string, number>();

async function startSender(outbox: Outbox, target: Target, given: Environment, isNew: boolean): Promise<void> {
  if (outbox.hasSender() || (!isNew && Date.now() - (starting.get(outbox.folder) ?? 0) < START_MILLISECONDS)) return;
  starting.set(outbox.folder, Date.now());
  const isNeeded = (name: string) =>
    target.type === 'desktop' ? DESKTOP_VARIABLE.test(name) : variablesOf(target).includes(name);
  const env = Object.fromEntries(Object.entries(given).filter(([name]) => isNeeded(name)));
  const delivery: Delivery = { folder: outbox.folder, target, env };
  await startDetached('sender.js', delivery, { NODE_EXTRA_CA_CERTS: given['NODE_EXTRA_CA_CERTS'] });
}

async function serve(target: Target, notice: Notice | undefined, { event, project, locations }: Setting) {
  const outbox = Outbox.of(target, project.root, locations);
  const troubles = [outbox.trouble.read()];
  if (troubles[0]) outbox.trouble.remove();
  const waiting = outbox.waiting().length;
  if (notice && waiting >= MOST_WAITING)
    troubles.push(`${waiting} ${target.type} notifications are waiting, and no more are taken.`);
  else if (notice) outbox.add(notice);
  if (notice || waiting > 0) {
    const missing = variablesOf(target).filter((name) => !event.env[name]);
    if (missing.length > 0)
      troubles.push(`The ${target.type} notifications wait for ${missing.join(' and ')} in the agent's environment.`);
    else await startSender(outbox, target, event.env, notice !== undefined);
  }
  return troubles.filter((trouble) => trouble !== undefined);
}

/**
 * Queues the notices that an event calls for, and sees to it that each outbox with something in it has a sender.
 * Only an event brings the credentials for one. Returns what the person should know.
 */
export async function notify(setting: Setting, ending: Ending): Promise<string[]> {
  const { event, policy, project, locations } = setting;
  if (event.sessionId === PROBE_SESSION || isNested(event.env, locations)) return [];
  const occasions = occasionsOf(event, ending);
  const served = new Set<string>();
  const troubles = policy.notify.map(async (target) => {
    const occasion = occasions.find((each) => target.on.includes(each));
    // Two policy files may name one target.
    const { folder } = Outbox.of(target, project.root, locations);
    if (served.has(folder)) return [];
    if (occasion) served.add(folder);
    try {
      return await serve(target, occasion && noticeOf(occasion, event, project.root, ending), setting);
    } catch (error) {
      return [`A ${target.type} notification could not be queued: ${messageOf(error)}.`];
    }
  });
  return (await Promise.all(troubles)).flat().map((trouble) => `gatehook: ${trouble}`);
}
