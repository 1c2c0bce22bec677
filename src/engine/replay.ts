import type { AuditRecord, LoggedAction } from '../audit/record.ts';
import { readRevision } from '../audit/revisions.ts';
import type { Action, Environment, Event } from '../core/event.ts';
import type { Decision } from '../core/verdict.ts';
import type { Policy } from '../policy/policy.ts';
import { ruleSetting } from '../policy/sections/rules.ts';
import type { Locations } from '../state/locations.ts';
import { restoreRedactedPath } from '../state/markers.ts';
import { findProject } from '../workspace/project.ts';
import { commandEvent } from './command-event.ts';
import { decide } from './decide.ts';
import { loadPolicy } from './load-policy.ts';
import { allRules } from './rule-catalogue.ts';

export interface Alteration {
  record: AuditRecord;
  was: Decision;
  now: Decision;
  /** The rule that decides now or, if the call would pass, the one that no longer does. */
  rule: string | undefined;
}

/** Where the log has only a size, blank text of that size stands in. */
function toActions(logged: LoggedAction, record: AuditRecord): Action[] {
  const { kind, command = '', shell = 'posix', cwd = record.cwd, movedTo, url = '' } = logged;
  const path = restoreRedactedPath(logged.path ?? '');
  const content = logged.content ?? ' '.repeat(logged.bytes ?? 0);
  switch (kind) {
    case 'run':
      return [{ kind, command, shell, cwd: restoreRedactedPath(cwd) }];
    case 'write':
      return [{ kind, path, content }];
    case 'edit':
      return [{ kind, path, movedTo, replacements: [{ from: '', to: content }] }];
    case 'fetch':
      return [{ kind, url }];
    case 'mcp':
      return [];
    default:
      return [{ kind, path }];
  }
}

/**
 * Yields the logged tool calls that today's policy, taken as trusted, would decide otherwise. The disk has moved on
 * since, so each call is judged under both policies as things are now, and only a difference between the two counts.
 */
export async function* replay(
  records: AuditRecord[],
  locations: Locations,
  env: Environment,
): AsyncGenerator<Alteration> {
  const rules = new Map((await allRules()).map((rule) => [rule.id, rule]));
  for (const record of records) {
    const then = record.moment === 'before-tool' && record.policy ? readRevision(locations, record.policy) : undefined;
    if (!then) continue;
    const project = findProject(restoreRedactedPath(record.project));
    const { policy: today, revision } = await loadPolicy(project, locations, true);
    if (revision === record.policy) continue;

    const actions = record.actions.flatMap((action) => toActions(action, record));
    const event: Event = {
      ...commandEvent('', restoreRedactedPath(record.cwd), env),
      agent: record.agent,
      sessionId: record.session,
      actions,
    };
    const judge = async (policy: Policy) =>
      (await decide({ event, policy, project, locations }, { stages: ['judge'] })).verdict;
    const [before, after] = [await judge(then), await judge(today)];
    const was = record.approval ? 'ask' : record.decision;
    const rule = was === 'pass' ? undefined : rules.get(record.rule ?? '');

    let now = was;
    if (before.decision !== after.decision) now = after.decision;
    else if (rule && before.rule !== rule.id && ruleSetting(then, rule) !== ruleSetting(today, rule)) {
      // What the rule protected is no longer there, so its new setting has to speak for it.
      const setting = ruleSetting(today, rule);
      now = setting === 'off' ? 'pass' : setting;
    }
    if (now !== was) yield { record, was, now, rule: (now === 'pass' ? undefined : after.rule) ?? record.rule };
  }
}
