import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { AgentName } from '../core/event.ts';
import { shellQuote } from '../core/text.ts';
import { SANDBOX_VARIABLE } from '../daemon/address.ts';
import { handle } from '../engine/handle.ts';
import { loadPolicy } from '../engine/load-policy.ts';
import { adapted, agentRunBy } from '../sandbox/agents.ts';
import { confinesOf } from '../sandbox/confines.ts';
import { assertAvailable, runSandboxed } from '../sandbox/launch.ts';
import { addWorktree, removeIfSpent } from '../sandbox/worktree.ts';
import { locate } from '../state/locations.ts';
import { findProject, realPath } from '../workspace/project.ts';
import { warn } from './terminal.ts';

export interface SandboxOptions {
  worktree?: boolean;
  domain?: string[];
  agent?: AgentName;
}

export async function sandbox(command: string[], options: SandboxOptions): Promise<never> {
  if (process.env[SANDBOX_VARIABLE]) throw new UserError('this is already inside the sandbox.');
  await assertAvailable();
  const locations = locate(process.env);
  const cwd = realPath(process.cwd());
  const site = { project: findProject(cwd), home: locations.home, env: process.env };
  const { policy, problems, waiting } = await loadPolicy(site.project, locations);
  // Going on without the policy could show what it means to hide.
  if (problems.length > 0) throw new UserError(`nothing was run. ${problems.join('\n')}`);
  if (waiting.includes('sandbox')) warn("what the project's policy allows the sandbox waits for `gatehook trust`.");

  const worktree = options.worktree ? await addWorktree(site) : undefined;
  const { project } = worktree ?? site;
  const start = join(project.root, relative(site.project.root, cwd));
  let status: number;
  try {
    const confines = confinesOf({
      ...site,
      project,
      locations,
      agent: options.agent ?? agentRunBy(command[0] ?? ''),
      policy: { ...policy.sandbox, domains: [...policy.sandbox.domains, ...(options.domain ?? [])] },
    });
    status = await runSandboxed(adapted(command), existsSync(start) ? start : project.root, confines, (call, given) =>
      handle(call, locations, given),
    );
  } finally {
    if (worktree && !(await removeIfSpent(worktree, site))) {
      const folder = shellQuote(project.root);
      warn(`the work is in ${folder}, on branch ${worktree.branch}. Once it is merged: git worktree remove ${folder}`);
    }
  }
  // Worker threads would keep the process alive.
  process.exit(status);
}
