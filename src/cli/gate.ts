import { text } from 'node:stream/consumers';
import { backgroundAnalyzer } from '../analysis/background.ts';
import { analysisSettings, indexFolder } from '../analysis/settings.ts';
import { UserError } from '../core/errors.ts';
import { type Finding, isAtLeast } from '../core/finding.ts';
import { plural } from '../core/text.ts';
import { keyOf, readBaseline } from '../verify/baseline.ts';
import { pushedChanges } from '../verify/pushes.ts';
import { addedSecrets, buildReport, type Subject } from '../verify/report.ts';
import { Surveyor } from '../verify/survey.ts';
import { describeFinding, describeNotVerified, gravestFirst } from '../verify/wording.ts';
import { EXIT } from './exit-codes.ts';
import { currentSetting } from './setting.ts';
import { warn } from './terminal.ts';

/** Silent when all is well, since it runs inside git's own commands. */
export async function runGate({ push, base }: { push?: boolean; base?: string }): Promise<void> {
  const { project, policy, locations } = await currentSetting();
  if (!project.git) throw new UserError(`${project.root} is not a git repository.`);
  const { root } = project;
  const subject: Subject = { project, policy, env: process.env, paths: [], depth: 'deep' };
  const analyzer = backgroundAnalyzer({ root, folder: indexFolder(locations, root) });
  const found = new Map<string, Finding>();

  async function judge(selection: Partial<Subject>): Promise<void> {
    const report = await buildReport(
      { ...subject, ...selection },
      new Surveyor(root, analyzer, analysisSettings(policy)),
    );
    for (const finding of report.findings) found.set(keyOf(finding), finding);
    for (const file of report.notVerified) if (file.cause !== 'generated') warn(describeNotVerified(file));
  }

  try {
    if (!push) await judge({ base, staged: base === undefined });
    const accepted = new Set(readBaseline(root).map(keyOf));
    for await (const { sets, commit } of pushedChanges(push ? await text(process.stdin) : '', {
      cwd: root,
      env: process.env,
    })) {
      if (commit === undefined) await judge({ sets });
      // A secret that a later commit removed is pushed all the same.
      for (const secret of commit === undefined ? [] : addedSecrets(subject, sets)) {
        const message = `${secret.message} Commit ${commit?.slice(0, 8)} added it.`;
        if (!accepted.has(keyOf(secret))) found.set(keyOf(secret), { ...secret, message });
      }
    }
  } finally {
    await analyzer.close();
  }

  const grave = gravestFirst(
    [...found.values()].filter(
      ({ severity, rule }) => isAtLeast(severity, policy.analysis.blockAt) || rule === 'hardcoded-secret',
    ),
  );
  if (grave.length === 0) return;
  const what = push ? 'this push' : base === undefined ? 'this commit' : 'this change';
  warn([`${what} would add ${plural(grave.length, 'finding')}.`, ...grave.map(describeFinding)].join('\n\n'));
  process.exitCode = EXIT.findings;
}
