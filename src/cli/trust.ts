import { stringify } from 'yaml';
import { UserError } from '../core/errors.ts';
import { loadPolicy, projectPolicyPath } from '../engine/load-policy.ts';
import { inspect } from '../inspect/inspect.ts';
import { agentPinnables, changeIn, policyPinnables, removedSince } from '../inspect/pinning.ts';
import { syncRegistrations } from '../install/awaiting.ts';
import { setupAt, type Setup } from '../install/setup.ts';
import { Pins, type Pinnable } from '../policy/pins.ts';
import { Trust } from '../policy/trust.ts';
import { redactForReview } from '../secrets/redact.ts';
import { describeFindings } from './inspect.ts';
import { confirm, print } from './terminal.ts';

function describeChanges(items: Pinnable[], pins: Pins, root: string): string[] {
  const lines = items.flatMap((item) => {
    const change = changeIn(item, pins);
    return change ? `  ${item.file ? `${item.file}: ` : ''}${item.label} (${change})` : [];
  });
  return [...lines, ...removedSince(pins, items, root).map(({ file, label }) => `  ${file}: ${label} (gone)`)];
}

async function review({ project, locations, home, env }: Setup, yes: boolean): Promise<void> {
  const { written, waiting, problems, overruled } = await loadPolicy(project, locations);
  if (problems.length > 0) throw new UserError(problems.join('\n'));
  if (overruled.length > 0) {
    print(`Your team's policy cannot be loosened, so these are ignored, trusted or not: ${overruled.join(', ')}.`);
  }
  const { root } = project;
  const { policy: whole } = await loadPolicy(project, locations, true);
  const items = [
    ...policyPinnables(whole, root, home),
    ...(root === home ? [] : await agentPinnables(root, locations)),
  ];
  const pins = new Pins(project, locations);
  const changes = describeChanges(items, pins, root);
  if (waiting.length + changes.length === 0) return print('Nothing in this project is waiting for trust.');

  if (waiting.length > 0) {
    print(`These parts of ${projectPolicyPath(project)} loosen a rule, run a command or send data:\n`);
    // A folded line could part a secret from the option that shows it to be one.
    const parts = stringify(Object.fromEntries(waiting.map((name) => [name, written[name]])), { lineWidth: 0 });
    print(redactForReview(parts, { root, env }));
  }
  if (changes.length > 0) print(`These are pinned with the scripts that they name:\n\n${changes.join('\n')}\n`);
  const risks = (await inspect(root, locations, env)).findings.filter(
    ({ kind, rule }) => kind === 'risk' && rule !== 'changed-since-trust',
  );
  if (risks.length > 0) print(`Look at these first:\n\n${describeFindings(risks).join('\n').replace(/^/gm, '  ')}\n`);
  if (!yes && !(await confirm('Trust them?'))) return print('Nothing changed.');
  // What was shown is what is trusted, even if a file has changed since.
  if (items.length > 0 || pins.coverAgents) pins.grant(items);
  new Trust(project, locations).grant(written, waiting);
  print('Trusted, in every worktree of this repository, until they change.');
}

export async function trust({ yes = false, revoke }: { yes?: boolean; revoke?: boolean }): Promise<void> {
  const setup = setupAt(process.cwd(), process.env);
  if (revoke) {
    new Trust(setup.project, setup.locations).revoke();
    new Pins(setup.project, setup.locations).revoke();
    print("This repository's policy may now only tighten.");
  } else await review(setup, yes);
  for (const line of await syncRegistrations(setup)) print(line);
}
