import { randomUUID } from 'node:crypto';
import type { Effect } from '../core/effect.ts';
import type { Action, AgentName, Event, Moment } from '../core/event.ts';
import type { Finding } from '../core/finding.ts';
import { redactAll, replaceEach } from '../core/strings.ts';
import type { Decision, Verdict } from '../core/verdict.ts';
import type { Policy } from '../policy/policy.ts';
import { markersFor } from '../secrets/redact.ts';
import { scan } from '../secrets/scan.ts';
import { secretsByName } from '../secrets/structured.ts';
import { describeEffects } from './describe.ts';

const MOST_CHARACTERS = 16_000;
/** Shorter text that a command writes, as in `echo x > file`, counts as part of the command. */
const LEAST_CONTENT = 16;
const MOST_FINDINGS = 50;

export interface LoggedAction {
  kind: Action['kind'];
  command?: string;
  shell?: 'posix' | 'powershell' | 'cmd';
  /** Where the command runs, if not in the event's directory. */
  cwd?: string;
  path?: string;
  movedTo?: string;
  url?: string;
  server?: string;
  tool?: string;
  /** The size of what is written. */
  bytes?: number;
  content?: string;
}

/** What became of a call that a rule put to the person, or to the team's approvers. */
export interface Approving {
  /** `waiting`: it was held back until somebody approves it. `granted`: somebody did. */
  approval?: 'waiting' | 'granted' | 'denied' | 'expired';
  /** The request's id on the team's server, and who answered it. */
  request?: string;
  approver?: string;
}

/** One line of the audit log. Later releases may add keys; they never change what these mean. */
export interface AuditRecord extends Approving {
  v: 1;
  id: string;
  time: string;
  agent: AgentName;
  session: string;
  subagent?: string;
  /** The agent's name for the event. */
  event: string;
  moment: Moment;
  project: string;
  cwd: string;
  tool?: string;
  call?: string;
  actions: LoggedAction[];
  decision: Decision;
  rule?: string;
  reason?: string;
  instead?: string;
  /** What a call that a rule objected to would change or put at risk. */
  effects?: string[];
  findings?: Finding[];
  /** The revision of the policy in force. Absent when gatehook failed before it had one. */
  policy?: string;
  /** The version of the team's policy. */
  teamPolicy?: number;
  ms: number;
  prompt?: string;
  output?: string;
}

export interface Outcome {
  verdict: Verdict;
  effects: readonly Effect[];
  approving?: Approving;
  root: string;
  policy: Policy;
  revision?: string;
  teamPolicy?: number;
  /** From `performance.now()`. */
  started: number;
  redact: (text: string) => string;
}

/** A here-document is a file's content, though it travels in a command. */
function withoutContents(command: string, effects: readonly Effect[]): string {
  let rest = command;
  for (const effect of effects) {
    if (effect.kind !== 'write' || !effect.content || effect.content.length < LEAST_CONTENT) continue;
    const content = effect.content.replace(/\n$/, '');
    rest = rest.replace(content, `[${Buffer.byteLength(content)} bytes]`);
  }
  return rest;
}

export function toRecord(event: Event, outcome: Outcome): AuditRecord {
  const { verdict, effects, approving = {}, redact } = outcome;
  const includes = (extra: Policy['audit']['include'][number]) => outcome.policy.audit.include.includes(extra);
  // Redacted before it is cut, with room to spare, so that a cut cannot leave most of a secret unrecognised.
  const clean = (text: string) => {
    const redacted = redact(text.slice(0, 2 * MOST_CHARACTERS));
    return text.length > MOST_CHARACTERS ? `${redacted.slice(0, MOST_CHARACTERS)} [cut]` : redacted;
  };
  const contentOf = (text: string) => ({
    bytes: Buffer.byteLength(text),
    content: includes('contents') ? clean(text) : undefined,
  });

  function logged(action: Action): LoggedAction {
    const { kind } = action;
    switch (kind) {
      case 'run': {
        // After the call there are no effects to tell a here-document by, and the earlier record has the command.
        const told =
          event.moment === 'before-tool' ? withoutContents(action.command, effects) : firstLine(action.command);
        const cwd = action.cwd === event.cwd ? undefined : action.cwd;
        return { kind, command: clean(includes('contents') ? action.command : told), shell: action.shell, cwd };
      }
      case 'write':
        return { kind, path: action.path, ...contentOf(action.content) };
      case 'edit': {
        const added = action.replacements.map(({ to }) => to).join('\n');
        return { kind, path: action.path, movedTo: action.movedTo, ...contentOf(added) };
      }
      case 'fetch':
        return { kind, url: clean(action.url) };
      case 'mcp':
        return { kind, server: action.server, tool: action.tool, ...contentOf(JSON.stringify(action.input ?? {})) };
      default:
        return { kind, path: action.path };
    }
  }

  const said = verdict.decision === 'pass' ? (verdict.context ?? verdict.message) : verdict.reason;
  const risks = verdict.decision !== 'pass' || approving.approval ? describeEffects({ event, effects }, said) : [];
  const record: AuditRecord = {
    v: 1,
    id: randomUUID(),
    time: new Date().toISOString(),
    agent: event.agent,
    session: event.sessionId,
    subagent: event.subagentId,
    event: event.name,
    moment: event.moment,
    project: outcome.root,
    cwd: event.cwd,
    tool: event.tool,
    call: event.callId,
    actions: event.actions.map(logged),
    decision: verdict.decision,
    rule: verdict.rule,
    // Later lines quote a gate's output or a file.
    reason: verdict.rule && said ? clean(includes('output') ? said : firstLine(said)) : undefined,
    instead: verdict.decision !== 'pass' && verdict.instead ? clean(verdict.instead) : undefined,
    effects: risks.length > 0 ? risks.map(clean) : undefined,
    findings: verdict.findings?.slice(0, MOST_FINDINGS),
    approval: approving.approval,
    request: approving.request,
    approver: approving.approver,
    policy: outcome.revision,
    teamPolicy: outcome.teamPolicy,
    ms: Math.round((performance.now() - outcome.started) * 10) / 10,
    prompt: includes('prompts') && event.prompt ? clean(event.prompt) : undefined,
    output: includes('output') && event.result ? clean(withoutNamedSecrets(event.result)) : undefined,
  };
  // A path, an id or a finding can hold a secret too.
  return redactAll(record, redact);
}

/** The output has lost the names that tell some of its secrets. */
const withoutNamedSecrets = ({ output, structure }: NonNullable<Event['result']>): string =>
  replaceEach(output, markersFor(secretsByName(structure, output, scan)));

const firstLine = (text: string) => text.split('\n', 1)[0] ?? '';
