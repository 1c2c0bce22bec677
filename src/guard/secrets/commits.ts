import type { CommitEffect } from '../../core/effect.ts';
import { listSome } from '../../core/text.ts';
import type { Verdict } from '../../core/verdict.ts';
import { ProjectScanner } from '../../secrets/findings.ts';
import { stagedFindings } from '../../secrets/staged.ts';
import { withCommitIndex } from '../../workspace/commit.ts';
import { findProject } from '../../workspace/project.ts';
import { IF_NO_SECRET, type Inquiry, listSecrets } from './inquiry.ts';
import { SECRET_COMMIT } from './secrets.rules.ts';

function judgeMessage(inquiry: Inquiry): Verdict | undefined {
  const words = inquiry.context.effects.flatMap((effect) =>
    effect.kind === 'exec' && effect.argv.includes('commit') ? effect.argv : [],
  );
  const secrets = inquiry.scanner.secrets(words.join('\n'));
  if (secrets.length === 0) return undefined;
  return inquiry.object(SECRET_COMMIT, `The commit's message holds ${listSecrets(secrets)}.`, 'Leave the value out.');
}

async function judgeFiles(inquiry: Inquiry, commit: CommitEffect): Promise<Verdict | undefined> {
  const { event, signal, policyOf } = inquiry.context;
  const project = findProject(commit.cwd ?? event.cwd);
  const scanner = new ProjectScanner({ root: project.root, env: event.env }, (await policyOf(project)).secrets);
  const findings = await withCommitIndex(commit, { env: event.env, signal }, (index) => stagedFindings(scanner, index));
  if (!findings?.length) return undefined;
  const places = findings.map(
    ({ path, line, message, fingerprint }) => `${path}:${line} (${message.slice(0, -1)}, ${fingerprint})`,
  );
  return inquiry.object(
    SECRET_COMMIT,
    `This commit would add a secret to the history: ${listSome(places, 5)}.`,
    '`gatehook secrets --extract FILE` moves the secrets of a source file to .env; stage the file again after that. ' +
      `Unstage an env or key file, and add it to .gitignore. ${IF_NO_SECRET}`,
  );
}

export async function judgeCommits(inquiry: Inquiry, commits: CommitEffect[]): Promise<Verdict | undefined> {
  let verdict = judgeMessage(inquiry);
  for (const commit of commits) verdict ??= await judgeFiles(inquiry, commit);
  return verdict;
}
