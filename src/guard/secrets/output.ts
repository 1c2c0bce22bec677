import { join } from 'node:path';
import type { Verdict } from '../../core/verdict.ts';
import { ruleSetting } from '../../policy/sections/rules.ts';
import { markersFor } from '../../secrets/redact.ts';
import type { Secret } from '../../secrets/secret.ts';
import { effectsOf } from '../../shell/effects.ts';
import { runGit, splitNul } from '../../workspace/git.ts';
import { distinct, type Holding, type Inquiry, listSecrets, withoutLocalTokens } from './inquiry.ts';
import { SECRET_IN_OUTPUT, SECRET_READ } from './secrets.rules.ts';
import { textOf } from './sends.ts';

const MOST_TRACED = 200;

/** The first line of a key is the same in a file and in numbered output. */
const sampleOf = ({ value, evidence }: Secret) =>
  evidence === 'key' ? value.slice(0, 64).replace(/[\s\\"'].*/s, '') : value;

async function filesShown(inquiry: Inquiry): Promise<string[]> {
  const { event, signal } = inquiry.context;
  const effects = await effectsOf(event, { signal });
  return effects.flatMap((effect) => (effect.kind === 'read' && effect.shown ? [effect.path] : []));
}

async function filesHolding(inquiry: Inquiry, secrets: Secret[]): Promise<string[]> {
  const { root, git } = inquiry.context.project;
  if (!git) return [];
  const input = secrets.map(sampleOf).join('\n');
  const { stdout } = await runGit(['grep', '-lzIF', '--untracked', '-f', '-'], { ...inquiry.gitIn(), input });
  return splitNul(stdout).map((path) => join(root, path));
}

/** Drops the values that come from files which may be read, such as a test's made-up token. */
async function withoutReadable(inquiry: Inquiry, secrets: Secret[]): Promise<Secret[]> {
  const [shown, holders] = await Promise.all([
    filesShown(inquiry),
    filesHolding(inquiry, secrets.slice(0, MOST_TRACED)),
  ]);
  // Unless the rule denies, a read that went ahead was one that the person wanted.
  const wanted = ruleSetting(inquiry.context.policy, SECRET_READ) === 'deny' ? [] : shown;
  const holdings = [...new Set([...shown, ...holders])].slice(0, MOST_TRACED).map((path) => inquiry.holding(path));
  return secrets.filter((secret, index) => {
    const sample = sampleOf(secret);
    const sources = index < MOST_TRACED ? holdings.filter(({ text }) => text.includes(sample)) : [];
    const reports = (holding: Holding) => holding.secrets.some(({ value }) => value.includes(sample));
    if (sources.some(({ path }) => wanted.includes(path))) return false;
    return sources.length === 0 || secret.evidence === 'own' || sources.some(reports);
  });
}

/** `found` are the secrets of the tool's output. */
export async function judgeOutput(inquiry: Inquiry, found: Secret[]): Promise<Verdict | undefined> {
  const { actions, accepts, tool = 'a tool' } = inquiry.context.event;
  const call = actions.map(textOf).join('\n');
  const written = JSON.stringify(actions);
  const unseen = withoutLocalTokens(distinct(found), call).filter((secret) => !written.includes(sampleOf(secret)));
  const secrets = unseen.length > 0 && !inquiry.isBlind ? await withoutReadable(inquiry, unseen) : unseen;
  if (secrets.length === 0) return undefined;
  const { id: rule } = SECRET_IN_OUTPUT;
  const fact = `gatehook [${rule}]: The output of ${tool} held ${listSecrets(secrets)}.`;
  if (!accepts.replacedOutput) {
    return {
      decision: 'pass',
      rule,
      message: `${fact} This agent does not let it be hidden, so the model has seen it. Consider replacing it.`,
      context: `${fact} Do not repeat it, write it to a file or send it anywhere, and tell the person that it was shown.`,
    };
  }
  return {
    decision: 'pass',
    rule,
    output: markersFor(secrets),
    context: `${fact} A marker stands in its place; the call itself ran as usual. To use such a value, capture it in a variable without printing it.`,
  };
}
