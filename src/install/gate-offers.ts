import { isMap, parseDocument, stringify } from 'yaml';
import { UserError } from '../core/errors.ts';
import { loadPolicy, projectPolicyPath, trustPolicy } from '../engine/load-policy.ts';
import { findProjectChecks } from './project-checks.ts';
import type { Setup } from './setup.ts';
import { readTheirFile, writeTheirFile } from './their-files.ts';

/** One part of the policy that `init` proposes. */
export interface Offer {
  question: string;
  key: ['afterEdit'] | ['gates', 'commit' | 'stop'];
  value: unknown[];
}

/** Only for sections that the project's policy lacks: accepting an offer trusts its section, and must trust no more. */
export async function gateOffers({ project, locations }: Setup): Promise<Offer[]> {
  const { written, problems } = await loadPolicy(project, locations);
  if (problems.length > 0) return [];
  const { formatters, lint, test } = findProjectChecks(project.root);
  const commit = [...lint, ...test];
  const named = (commands: string[]) => commands.map((command) => `\`${command}\``).join(', ');
  const offers: Offer[] = [
    {
      question: `Format each edited file with ${named(formatters.map(({ run }) => run))}?`,
      key: ['afterEdit'],
      value: formatters,
    },
    { question: `Refuse the agent's commits until ${named(commit)} pass?`, key: ['gates', 'commit'], value: commit },
    { question: `Send the agent back to work while ${named(test)} fails?`, key: ['gates', 'stop'], value: test },
  ];
  return offers.filter(({ key: [section], value }) => value.length > 0 && written[section] === undefined);
}

function sectionsOf(offers: Offer[]): Record<string, unknown> {
  const gates = offers.flatMap(({ key: [, gate], value }) => (gate ? [[gate, value] as const] : []));
  const afterEdit = offers.find(({ key: [section] }) => section === 'afterEdit')?.value;
  return { ...(afterEdit && { afterEdit }), ...(gates.length > 0 && { gates: Object.fromEntries(gates) }) };
}

export const asYaml = (offers: Offer[]): string => stringify(sectionsOf(offers), { aliasDuplicateObjects: false });

/** Adds the offers to the project's policy, and trusts them. Returns the file's path. */
export async function acceptOffers({ project, locations }: Setup, offers: Offer[]): Promise<string> {
  const path = projectPolicyPath(project);
  const old = readTheirFile(path) ?? '';
  const sections = sectionsOf(offers);
  const document = parseDocument(old);
  if (document.errors.length > 0 || Object.keys(sections).some((name) => document.has(name))) {
    throw new UserError(`${path} changed meanwhile. Try again.`);
  }
  // Appending leaves the person's text as it is. A file in JSON's style has to be written anew.
  const isAppendable = document.contents === null || (isMap(document.contents) && !document.contents.flow);
  if (!isAppendable) for (const [name, value] of Object.entries(sections)) document.set(name, value);
  const addition = `${/[^\n]$/.test(old) ? '\n' : ''}${asYaml(offers)}`;
  const appended = old + (old.includes('\r\n') ? addition.replaceAll('\n', '\r\n') : addition);
  writeTheirFile(path, isAppendable ? appended : document.toString());
  await trustPolicy(project, locations, [...new Set(offers.map(({ key: [section] }) => section))]);
  return path;
}
