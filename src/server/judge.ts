/** Judges a call that is made on another machine, from the call alone. Nothing here looks at this machine's disk. */
import { basename, dirname, join } from 'node:path';
import { describeEffects } from '../audit/describe.ts';
import type { Event } from '../core/event.ts';
import { commandEvent } from '../engine/command-event.ts';
import { decide, type Decided } from '../engine/decide.ts';
import { validatePolicy } from '../engine/validate-policy.ts';
import { checks as commandChecks } from '../guard/commands.check.ts';
import { checks as guardChecks } from '../guard/guard.check.ts';
import { checks as secretChecks } from '../guard/secrets/secrets.check.ts';
import { parsePolicy } from '../policy/parse.ts';
import type { Policy, PolicyFile } from '../policy/policy.ts';
import { redactSecrets } from '../secrets/redact.ts';
import type { Trial } from '../team/api.ts';
import { TeamLayer } from '../team/layer.ts';
import type { Facts, Repository } from '../workspace/facts.ts';
import { isWithin, lineage } from '../workspace/paths.ts';

const CHECKS = [...commandChecks, ...guardChecks.filter(({ name }) => name === 'guard'), ...secretChecks];

/** Stands for whatever a folder holds, so that a wildcard or a `find` is seen to reach something. */
const ANY_FILE = [{ name: '…', type: 'file' }] as const;

const SAMPLE = { home: '/home/dev', root: '/home/dev/project' };

export const redactBlind = (text: string): string => redactSecrets(text, { env: {} });

/** In place of gatehook's own folders. Nothing can be read or written under it. */
const NOWHERE = '/dev/null/gatehook';

function groundOf(root: string, cwd: string, home = SAMPLE.home) {
  const dir = join(root, '.git');
  const project: Repository = { root, git: { dir, common: dir } };
  const locations = { home, config: NOWHERE, data: NOWHERE, state: NOWHERE };
  const folders = [dir, cwd, home];
  const facts: Facts = {
    blind: true,
    realPath: (path) => path,
    entry: (path) => ({ type: folders.some((folder) => isWithin(folder, path)) ? 'folder' : 'unknown' }),
    list: () => ANY_FILE,
    bytes: () => undefined,
    repository: (path) => (isWithin(path, root) ? project : undefined),
    git: async () => undefined,
  };
  return { project, locations, facts };
}

/**
 * Claude Code keeps a transcript in `HOME/.claude/projects/NAME`, where NAME is the folder in which the session began,
 * with a dash for each character that is no letter or digit.
 */
export function placesOf(cwd: string, transcript: string): { home: string; root: string } {
  const [, home = SAMPLE.home] =
    /^(\/.+)\/\.claude\/projects\//.exec(transcript) ?? /^(\/root|\/(?:home|Users)\/[^/]+)(?:\/|$)/.exec(cwd) ?? [];
  const began = basename(dirname(transcript));
  const root = [...lineage(cwd)].find((folder) => folder.replace(/[^A-Za-z\d]/g, '-') === began);
  return { home, root: root ?? cwd };
}

let last: { text: string; policy: Policy } | undefined;

/** What is in force under a policy that has been validated. */
export function policyFrom(text: string): Policy {
  if (last?.text !== text) last = { text, policy: new TeamLayer(parsePolicy(text, 'policy').file).policy };
  return last.policy;
}

export function judgeBlind(event: Event, root: string, policy: Policy): Promise<Decided> {
  const { project, locations, facts } = groundOf(root, event.cwd, event.env['HOME']);
  return decide({ event, policy, project, locations, facts }, { stages: ['judge'], checks: CHECKS });
}

export function validateBlind(text: string): Promise<PolicyFile> {
  const { project, locations, facts } = groundOf(SAMPLE.root, SAMPLE.root);
  return validatePolicy(text, 'policy', project, locations, facts);
}

export function toTrial(decided: Decided, redact: (text: string) => string): Trial {
  const { verdict } = decided;
  const why = verdict.decision !== 'pass' && {
    rule: verdict.rule,
    reason: redact(verdict.reason),
    instead: verdict.instead && redact(verdict.instead),
  };
  return {
    decision: verdict.decision,
    ...why,
    effects: describeEffects(decided, why ? verdict.reason : '').map(redact),
  };
}

export async function tryBlind(command: string, policy: Policy): Promise<Trial> {
  const event = commandEvent(command, SAMPLE.root, { HOME: SAMPLE.home });
  return toTrial(await judgeBlind(event, SAMPLE.root, policy), redactBlind);
}
