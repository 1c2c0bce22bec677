// What the team server's routes take and give. Machines and the dashboard import only the types.
import * as z from 'zod';
import type { AuditRecord } from '../audit/record.ts';
import { AGENT_NAMES } from '../core/event.ts';
import { SEVERITIES } from '../core/finding.ts';

export const ROLES = ['agent', 'approver', 'admin'] as const;
export type Role = (typeof ROLES)[number];

const time = z.iso.datetime({ offset: true });
const optionalText = z.string().optional();
const decision = z.enum(['pass', 'ask', 'defer', 'deny']);
/** PostgreSQL's text cannot hold a NUL. */
export const line = (most: number) =>
  z
    .string()
    .max(most)
    .regex(/^\P{Cc}*$/u, 'has a control character');

const place = { path: z.string(), line: z.number(), column: z.number() };

const finding = z.looseObject({
  ...place,
  rule: z.string(),
  severity: z.enum(SEVERITIES),
  cwe: z.number().optional(),
  message: z.string(),
  fix: z.string(),
  trace: z.array(z.object({ ...place, note: z.string() })).optional(),
});

const optionalTexts = (keys: string) => Object.fromEntries(keys.split(' ').map((key) => [key, optionalText]));

/** Keys that a later release adds are kept. */
export const auditRecord = z
  .looseObject({
    v: z.literal(1),
    id: z.string().regex(/^[\w-]{1,64}$/),
    time,
    agent: z.string(),
    session: z.string(),
    event: z.string(),
    moment: z.string(),
    project: z.string(),
    cwd: z.string(),
    actions: z.array(z.looseObject({ kind: z.string(), ...optionalTexts('command path url server tool content') })),
    decision,
    ms: z.number().nonnegative(),
    ...optionalTexts('subagent tool call rule reason instead approval approver request policy prompt output'),
    teamPolicy: z.int().optional(),
    effects: z.array(z.string()).optional(),
    findings: z.array(finding).optional(),
  })
  .meta({ id: 'AuditRecord' });

/** `machine` is the name of the token that sent it. */
export type StoredEvent = AuditRecord & { machine: string };

export const receipt = z.object({
  stored: z.int(),
  repeated: z.int().describe('Records whose id the server already had.'),
  rejected: z.array(z.object({ index: z.int(), problem: z.string() })),
});
export type Receipt = z.infer<typeof receipt>;

const facet = line(4096).optional();
const dateOrTime = z.union([time, z.iso.date()], 'is neither a date such as 2026-01-31 nor a time with its zone');

export const eventFilter = z.strictObject({
  q: z.string().max(500).optional().describe('Whole words, all of which are in the command, paths, rule or reason.'),
  decision: decision.optional(),
  rule: facet,
  agent: facet,
  session: facet,
  project: facet,
  machine: facet,
  has: z.literal('findings').optional(),
  since: dateOrTime.optional(),
  until: dateOrTime.optional().describe('Events before this.'),
});
export type EventFilter = z.infer<typeof eventFilter>;

export interface EventPage {
  events: StoredEvent[];
  /** The `cursor` for the next, older page. */
  next: string | null;
}

const counts = z.record(z.string(), z.int());
const latency = z.object({ p50: z.number(), p95: z.number() }).nullable().describe('In milliseconds.');
const tally = { decisions: counts, findings: counts.describe('By severity.'), latency };

export const stats = z.object({
  total: z.object({ ...tally, rules: counts.describe('Calls that were held back, by rule.') }),
  periods: z.array(z.object({ start: time, ...tally })),
});
export type Stats = z.infer<typeof stats>;

export const identity = z.object({
  name: z.string(),
  role: z.enum(ROLES),
  local: z.boolean().describe('Whether this is `gatehook ui`.'),
});
export type Identity = z.infer<typeof identity>;

export const newToken = z.strictObject({
  name: line(100).trim().min(1).describe('The person or machine, as the audit trail will show it.'),
  role: z.enum(ROLES),
  slackUser: z
    .string()
    .regex(/^[UW][A-Z0-9]{2,30}$/, 'is not a Slack member ID, such as U012AB3CD')
    .optional()
    .describe("Lets this Slack member answer requests in the token's name."),
});
export type NewToken = z.infer<typeof newToken>;

export const token = z
  .object({ id: z.string(), ...newToken.shape, created: time, revoked: time.optional() })
  .meta({ id: 'Token' });
export type Token = z.infer<typeof token>;

export const policyVersion = z
  .object({
    version: z.int().describe('0 until a policy is saved.'),
    text: z.string(),
    author: optionalText,
    note: optionalText,
    created: time.optional(),
    path: optionalText.describe('The file that `gatehook ui` edits.'),
  })
  .meta({ id: 'PolicyVersion' });
export type PolicyVersion = z.infer<typeof policyVersion>;

export const policyChange = z.strictObject({
  text: z.string().describe('YAML, as in gatehook.yaml.'),
  note: line(500).optional(),
  base: z.int().optional().describe('The version that was edited. The change is refused if that is not the latest.'),
});
export type PolicyChange = z.infer<typeof policyChange>;

export const trial = z.object({
  decision,
  rule: optionalText,
  reason: optionalText,
  instead: optionalText,
  effects: z.array(z.string()),
});
export type Trial = z.infer<typeof trial>;

/** What an approver is shown. */
const heldCall = z.object({
  agent: z.enum(AGENT_NAMES),
  session: optionalText,
  cwd: z.string(),
  call: z.string().describe('The command, without secrets.'),
  rule: z.string(),
  reason: z.string(),
  effects: z.array(z.string()).describe('What it would change.'),
});

export const approvalRequest = heldCall.extend({
  fingerprint: line(200).describe('A digest of the exact call.'),
  callId: line(200).optional(),
  tool: line(200).optional(),
  wait: z.boolean().describe("Holds the reply until there is an answer, for up to the policy's `waitSeconds`."),
});
export type ApprovalRequest = z.infer<typeof approvalRequest>;

export const approval = heldCall
  .extend({
    id: z.string(),
    machine: z.string(),
    state: z.enum(['pending', 'approved', 'used', 'denied', 'expired']),
    asked: time,
    expires: time,
    approver: optionalText,
    decided: time.optional(),
    note: optionalText,
  })
  .meta({ id: 'Approval' });
export type Approval = z.infer<typeof approval>;

export const approvalAnswer = z.object({
  id: z.string(),
  state: z.enum(['granted', 'waiting', 'denied', 'expired']).describe('`granted` is said once: the call may run.'),
  approver: optionalText,
  note: optionalText,
});
export type ApprovalAnswer = z.infer<typeof approvalAnswer>;

export const ruling = z.strictObject({
  decision: z.enum(['approve', 'deny']),
  note: line(500).optional().describe('The agent is told it.'),
});
export type Ruling = z.infer<typeof ruling>;

export const checkpoint = z.object({
  id: z.string(),
  time,
  project: z.string(),
  call: z.string(),
  changed: z.array(z.string()).optional().describe('Absent until the call has ended.'),
  lostWork: z.boolean(),
});
export type CheckpointSummary = z.infer<typeof checkpoint>;
