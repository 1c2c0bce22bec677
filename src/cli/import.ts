import { join } from 'node:path';
import { claudeStateFile } from '../agents/settings/claude.ts';
import { agentSettings } from '../agents/settings/index.ts';
import { UserError } from '../core/errors.ts';
import { plural } from '../core/text.ts';
import { installLauncher } from '../daemon/launcher.ts';
import { loadPolicy, projectPolicyPath, userPolicyPath } from '../engine/load-policy.ts';
import { inspect } from '../inspect/inspect.ts';
import { agentPinnables, changeIn, policyPinnables } from '../inspect/pinning.ts';
import { registeredScopes, syncRegistrations } from '../install/awaiting.ts';
import { extractHooks, handlersYaml, withHandlers, type Handlers } from '../install/claude-hooks.ts';
import { shortPath } from '../install/dialogue.ts';
import { applyRegistration, planRegistration } from '../install/register.ts';
import { setupAt, slotFor, type Setup } from '../install/setup.ts';
import { readTheirFile, writeTheirFile } from '../install/their-files.ts';
import { parsePolicy } from '../policy/parse.ts';
import { Pins } from '../policy/pins.ts';
import { applyFile, DEFAULT_POLICY } from '../policy/policy.ts';
import { Trust } from '../policy/trust.ts';
import { describeFindings } from './inspect.ts';
import { confirm, print } from './terminal.ts';

export interface ImportOptions {
  local?: boolean;
  global?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

/** Trusts what the preview showed, and nothing else that the policy may hold. */
function trustImported({ project, locations, home }: Setup, handlers: Handlers): void {
  const { file } = parsePolicy(handlersYaml(handlers), 'the imported hooks');
  const imported = policyPinnables(
    applyFile(DEFAULT_POLICY, file, () => true),
    project.root,
    home,
  );
  if (imported.length > 0) new Pins(project, locations).grant(imported, false);
  new Trust(project, locations).grant(file, ['handlers']);
}

/** The hooks that were moved have not gone missing. */
async function repin({ project, locations }: Setup): Promise<void> {
  const pins = new Pins(project, locations);
  if (pins.coverAgents)
    pins.grant((await agentPinnables(project.root, locations)).filter((item) => !changeIn(item, pins)));
}

export async function importHooks({ local, global, dryRun, yes }: ImportOptions): Promise<void> {
  const setup = setupAt(process.cwd(), process.env);
  const { project, locations, home, env } = setup;
  const isGlobal = global || project.root === home;
  const { problems } = await loadPolicy(project, locations);
  if (problems.length > 0) throw new UserError(problems.join('\n'));

  const handlers: Handlers = {};
  const serverFiles = [...(isGlobal ? [] : [join(project.root, '.mcp.json')]), claudeStateFile(setup)];
  const from = (scope: 'user' | 'project' | 'shared', into = handlers) =>
    extractHooks(slotFor(setup, 'claude', scope).path, into, serverFiles);
  const files = isGlobal ? [from('user')] : [from('shared'), ...(local ? [from('project')] : [])];
  const sources = files.filter(({ moved }) => moved > 0);
  const policyPath = isGlobal ? userPolicyPath(locations) : projectPolicyPath(project);

  if (sources.length > 0) print(`To be added to ${shortPath(setup, policyPath)}:\n\n${handlersYaml(handlers)}`);
  for (const { path, moved, left } of files) {
    if (moved > 0) print(`To be taken out of ${shortPath(setup, path)}: ${plural(moved, 'hook')}.`);
    for (const why of left) print(`Stays in ${shortPath(setup, path)}: ${why}`);
  }
  if (JSON.stringify(handlers).includes('CLAUDE_ENV_FILE'))
    print('Only Claude Code takes up what a hook writes to CLAUDE_ENV_FILE.');
  const personal = isGlobal || local ? 0 : from('project', {}).moved;
  if (personal > 0)
    print(
      `${agentSettings.claude.files(setup).project} has ${plural(personal, 'hook')} of your own. To share them in the policy, add --local.`,
    );
  if (sources.length === 0) return print('There is no hook to import.');

  // Out of its settings and without gatehook's hooks in, Claude Code would run none of them.
  const scopes = registeredScopes(setup, 'claude');
  const mend = `gatehook init --agent claude${isGlobal ? ' --global' : ''}`;
  const isCovered = isGlobal ? scopes.includes('user') : scopes.length > 0;
  if (!isGlobal) {
    const risks = (await inspect(project.root, locations, env)).findings.filter(
      ({ kind, file }) => kind === 'risk' && file.startsWith('.claude/settings'),
    );
    if (risks.length > 0) print(`\nLook at these first:\n${describeFindings(risks).join('\n')}`);
    if (!scopes.includes('shared'))
      print('Teammates will need gatehook for these hooks. `gatehook init --shared` tells them so.');
  }
  if (!isCovered) print(`gatehook will be registered with Claude Code, as by \`${mend}\`.`);
  if (dryRun || (!yes && !(await confirm('Go ahead?')))) return print('Nothing was changed.');

  const text = withHandlers(readTheirFile(policyPath) ?? '', handlers);
  parsePolicy(text, policyPath);
  // In this order, a failure half-way runs a hook twice rather than not at all.
  writeTheirFile(policyPath, text);
  if (!isGlobal) trustImported(setup, handlers);
  if (!isCovered) {
    installLauncher(locations);
    await applyRegistration(setup, await planRegistration(setup, 'claude', isGlobal ? 'user' : 'project'));
  }
  // Registering may have changed the files, so they are read again.
  for (const { path } of sources) extractHooks(path, {}, serverFiles).save();
  if (!isGlobal) await repin(setup);
  print('Imported. `gatehook simulate` shows what the handlers answer.');
  for (const line of await syncRegistrations(setup)) print(line);
}
