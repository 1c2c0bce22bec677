import { existsSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import type { Action } from '../core/event.ts';
import type { Verdict } from '../core/verdict.ts';
import type { Check, CheckContext } from '../policy/check.ts';
import { globMatcher } from '../policy/globs.ts';
import { ruleSetting } from '../policy/sections/rules.ts';
import { realPath } from '../workspace/project.ts';
import { AFTER_EDIT } from './gates.rules.ts';
import { describeFailure, gateRunner } from './runner.ts';

const editedPath = (action: Action) =>
  action.kind === 'write' ? [action.path] : action.kind === 'edit' ? [action.movedTo ?? action.path] : [];

/** The path is the last argument, unless the command places it itself. It is never part of the shell text. */
const withFile = (command: string) => (/\$\{?(?:[1@]|GATEHOOK_FILE)/.test(command) ? command : `${command} "$@"`);

async function run(context: CheckContext): Promise<Verdict | undefined> {
  const { event, policy, project } = context;
  if (policy.afterEdit.length === 0 || event.result?.failed || ruleSetting(policy, AFTER_EDIT) === 'off')
    return undefined;
  const files = [...new Set(event.actions.flatMap(editedPath).map(realPath))]
    .filter((path) => existsSync(path))
    .map((path) => ({ path, name: relative(project.root, path).replaceAll(sep, '/') }))
    .filter(({ name }) => !name.startsWith('../') && !isAbsolute(name));

  const runGate = gateRunner(context);
  const failures: string[] = [];
  for (const gate of policy.afterEdit) {
    const applies = globMatcher(gate.files);
    const matching = files.filter(({ name }) => applies(name));
    for (const { path, name } of gate.passFile ? matching : matching.slice(0, 1)) {
      const target = gate.passFile ? { command: withFile(gate.run), args: [path] } : {};
      const failure = await runGate(gate, { cwd: project.root, ...target });
      if (failure) failures.push(describeFailure(gate, failure, gate.passFile ? ` on ${name}` : ''));
    }
  }
  if (failures.length === 0) return undefined;
  return { decision: 'pass', rule: AFTER_EDIT.id, context: `gatehook [${AFTER_EDIT.id}]: ${failures.join('\n\n')}` };
}

export const checks: Check[] = [{ name: 'after-edit', stage: 'gate', moments: ['after-tool'], run }];
