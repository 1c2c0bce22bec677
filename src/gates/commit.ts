import { relative, sep } from 'node:path';
import type { CommitEffect, Effect } from '../core/effect.ts';
import type { RuleInfo } from '../core/rule.ts';
import { listSome } from '../core/text.ts';
import type { Verdict } from '../core/verdict.ts';
import type { CheckContext } from '../policy/check.ts';
import type { Policy } from '../policy/policy.ts';
import { ruleSetting } from '../policy/sections/rules.ts';
import { isCommitKnown, stagedFiles, withCommitIndex } from '../workspace/commit.ts';
import { git, runGit, splitNul, type GitOptions } from '../workspace/git.ts';
import { findProject, realPath, type Project } from '../workspace/project.ts';
import { treeState } from '../workspace/tree-state.ts';
import { COMMIT_GATE, COMMIT_UNCHECKED } from './gates.rules.ts';
import { noteResult } from './history.ts';
import { describeFailure, gateRunner, type Runner } from './runner.ts';

/** Only these gates are pointed at the commit's index: in a test suite that runs git, it would do harm. */
const READS_INDEX = /staged|cached|pre-commit/;

function objection(policy: Policy, rule: RuleInfo, reason: string, instead: string): Verdict | undefined {
  const decision = ruleSetting(policy, rule);
  return decision === 'off' ? undefined : { decision, rule: rule.id, reason, instead };
}

/** The files, ignored ones aside, whose content these effects would change. */
async function editedFiles(effects: readonly Effect[], options: GitOptions): Promise<string[]> {
  const names = effects
    .flatMap((effect) => {
      if (effect.kind === 'write' || effect.kind === 'delete') return [effect.path];
      if (effect.kind === 'discard') return effect.paths;
      return effect.kind === 'move' || effect.kind === 'copy' ? [effect.to] : [];
    })
    .map((path) => relative(options.cwd, realPath(path)))
    .filter((name) => name !== '' && !['..', '.git'].includes(name.split(sep)[0] ?? ''));
  if (names.length === 0) return [];
  // With a slash too, since a pattern such as `dist/` does not match a folder that is not there yet.
  const input = names.flatMap((name) => [`${name}\0`, `${name}/\0`]).join('');
  const ignored = new Set(splitNul((await runGit(['check-ignore', '-z', '--stdin'], { ...options, input })).stdout));
  return [...new Set(names)].filter((name) => !ignored.has(name) && !ignored.has(`${name}/`));
}

/** What a call does, if anything, that keeps the gates from seeing the result beforehand. */
async function whyUncheckable(commit: CommitEffect, earlier: readonly Effect[], options: GitOptions) {
  const edited = await editedFiles(earlier, options);
  if (edited.length > 0) return `changes ${listSome(edited)} before it commits`;
  const editor = earlier.filter((effect) => effect.kind === 'change').find(({ edits }) => edits);
  if (editor) return `edits files with \`${editor.program}\` before it commits`;
  return isCommitKnown(commit) ? undefined : 'works out what to commit only as it runs';
}

/** The files that would be committed with other content than the gates see on disk. */
async function partlyStaged(index: GitOptions): Promise<string[]> {
  const unstaged = new Set(splitNul(await git(['diff', '--name-only', '-z', '--ignore-submodules'], index)));
  const differing = (await stagedFiles(index)).map(({ path }) => path).filter((path) => unstaged.has(path));
  if (differing.length === 0) return [];
  // With its filter off, a file in LFS or git-crypt always looks changed.
  const attributes = splitNul(
    await git(['check-attr', '-z', '--stdin', 'filter'], { ...index, input: differing.join('\0') }),
  );
  return differing.filter((_path, position) => /^(?:unspecified|unset)$/.test(attributes[position * 3 + 2] ?? ''));
}

async function gateCommit(
  context: CheckContext,
  commit: CommitEffect,
  project: Project,
  runGate: Runner,
  passed: Set<string>,
): Promise<Verdict | undefined> {
  const { event, effects, signal } = context;
  const policy = project.root === context.project.root ? context.policy : await context.policyOf(project);
  const gates = ruleSetting(policy, COMMIT_GATE) === 'off' ? [] : policy.gates.commit;
  if (gates.length === 0) return undefined;

  const options = { cwd: project.root, env: event.env, signal };
  const cause = await whyUncheckable(commit, effects.slice(0, effects.indexOf(commit)), options);
  if (cause) {
    const reason = `This call ${cause}, so the commit gates cannot check the result beforehand.`;
    const unchecked = objection(
      policy,
      COMMIT_UNCHECKED,
      reason,
      'Run the other steps first, then `git commit` as a call of its own.',
    );
    if (unchecked) return unchecked;
  }

  const keepObjects = gates.some(({ run }) => READS_INDEX.test(run));
  return withCommitIndex(commit, { ...options, keepObjects }, async (index) => {
    const partial = await partlyStaged(index);
    for (const gate of gates) {
      const readsIndex = READS_INDEX.test(gate.run);
      const key = `${project.root}\0${gate.run}`;
      if (passed.has(key) && !readsIndex) continue;
      const failure = await runGate(gate, { cwd: project.root, env: { ...event.env, ...(readsIndex && index.set) } });
      noteResult(context, project.root, gate.run, failure && (await treeState(project, options)));
      if (failure) {
        const mend = failure.timedOut
          ? "Find what hangs, or ask the person to raise the gate's `timeout`"
          : 'Mend the cause';
        return objection(
          policy,
          COMMIT_GATE,
          describeFailure(gate, failure),
          `Nothing was run. ${mend}, then commit again.`,
        );
      }
      passed.add(key);
    }
    if (partial.length === 0 || gates.every(({ run }) => READS_INDEX.test(run))) return undefined;
    const reason = `The gates passed on the working tree, but ${listSome(partial)} would be committed with other content.`;
    return objection(
      policy,
      COMMIT_UNCHECKED,
      reason,
      'Stage the files as they are now with `git add`, then commit again.',
    );
  });
}

/** Each commit of the call meets the gates of the repository that it is made in. */
export async function gateCommits(context: CheckContext): Promise<Verdict | undefined> {
  const runGate = gateRunner(context);
  const passed = new Set<string>();
  for (const commit of context.effects.filter((effect) => effect.kind === 'commit')) {
    const project = commit.cwd === undefined ? context.project : findProject(commit.cwd);
    const verdict = project.git && (await gateCommit(context, commit, project, runGate, passed));
    if (verdict) return verdict;
  }
  return undefined;
}
