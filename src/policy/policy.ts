import type { Section } from './section.ts';
import { analysis } from './sections/analysis.ts';
import { architecture } from './sections/architecture.ts';
import { audit } from './sections/audit.ts';
import { checkpoints } from './sections/checkpoints.ts';
import { commands } from './sections/commands.ts';
import { afterEdit, gates } from './sections/gates.ts';
import { guide } from './sections/guide.ts';
import { checks, handlers } from './sections/handlers.ts';
import { notify } from './sections/notify.ts';
import { protect } from './sections/protect.ts';
import { rules } from './sections/rules.ts';
import { sandbox } from './sections/sandbox.ts';
import { secrets } from './sections/secrets.ts';
import { server } from './sections/server.ts';

const all = {
  protect,
  rules,
  commands,
  afterEdit,
  gates,
  audit,
  secrets,
  analysis,
  architecture,
  checkpoints,
  sandbox,
  guide,
  handlers,
  checks,
  notify,
  server,
};

export type SectionName = keyof typeof all;

/** What is in force, with every layer applied. Plain data, so that it can be hashed and sent to a thread. */
export type Policy = { readonly [Name in SectionName]: (typeof all)[Name]['defaults'] };

/** What one policy file says, once validated. */
export type PolicyFile = { [Name in SectionName]?: Parameters<(typeof all)[Name]['apply']>[1] };

export const sections = Object.entries(all) as [SectionName, Section<unknown, unknown>][];

export const DEFAULT_POLICY = Object.fromEntries(sections.map(([name, section]) => [name, section.defaults])) as Policy;

/** What a file says in one section, in the pieces that are trusted apart. */
export function partsOf(file: PolicyFile, name: SectionName): unknown[] {
  const section: Section<unknown, unknown> = all[name];
  return file[name] === undefined ? [] : (section.parts?.(file[name]) ?? [file[name]]);
}

export function applyFile(
  current: Policy,
  file: PolicyFile,
  isTrusted: (name: SectionName, part: unknown) => boolean,
): Policy {
  const applied = sections.map(([name, section]) => [
    name,
    partsOf(file, name).reduce((below, part) => section.apply(below, part, isTrusted(name, part)), current[name]),
  ]);
  return Object.fromEntries(applied) as Policy;
}
