import { applyFile, DEFAULT_POLICY, type Policy, type PolicyFile, type SectionName } from '../policy/policy.ts';
import { LOOSENING } from '../policy/sections/server.ts';

/** The team's policy as the layer that a person's and a project's are laid on, and that neither can loosen. */
export class TeamLayer {
  /** The defaults under the team's policy. Whatever the team asks about is for an approver to answer. */
  readonly policy: Policy;
  private readonly locked: SectionName[];

  constructor(private readonly file: PolicyFile) {
    const laid = applyFile(DEFAULT_POLICY, file, () => true);
    const settings = { ...(file.protect?.paths?.length && { 'protected-path': 'ask' as const }), ...file.rules };
    const toApprover = <T>(decision: T) => (decision === 'ask' ? 'defer' : (decision as Exclude<T, 'ask'>));
    this.policy = {
      ...laid,
      rules: Object.fromEntries(Object.entries(settings).map(([id, each]) => [id, { setting: toApprover(each) }])),
      handlers: { ...laid.handlers, list: laid.handlers.list.map((handler) => ({ ...handler, asksApprover: true })) },
      checks: laid.checks.map((check) => ({ ...check, asksApprover: true })),
      commands: laid.commands.map((command) => ({ ...command, decision: toApprover(command.decision) })),
    };
    // One section can undo another, as `rules` can undo `secrets`. So a policy locks them all, whatever it mentions.
    const locked = LOOSENING.filter((name) => !laid.server.mayLoosen.includes(name));
    this.locked = Object.keys(file).length > 0 ? [...locked, 'server'] : [];
  }

  /** Whether other files may only tighten this section. */
  locks(name: SectionName): boolean {
    return this.locked.includes(name);
  }

  /** Puts back what the team named, in the sections that other files may change. */
  holdIn(policy: Policy): Policy {
    const rules = { ...policy.rules };
    for (const [id, own] of Object.entries(this.policy.rules)) {
      const isChanged = rules[id]?.setting !== own?.setting;
      if (isChanged && own?.setting !== 'off') rules[id] = { ...rules[id], floor: own?.setting };
    }
    const stopTries = Math.max(policy.gates.stopTries, this.file.gates ? this.policy.gates.stopTries : 0);
    // A shorter list of URLs would keep the team's own handler from being called.
    const callsOut = this.policy.handlers.list.some(({ type }) => type === 'http');
    const handlers = { ...policy.handlers, allowedUrls: (callsOut ? this.policy : policy).handlers.allowedUrls };
    return { ...policy, rules, handlers, gates: { ...policy.gates, stopTries } };
  }
}
