import { resolve } from 'node:path';
import type { Action } from '../core/event.ts';
import { effectsOf } from '../shell/effects.ts';
import { findProject } from '../workspace/project.ts';
import type { CheckDefinition, CheckEvent, TestEvent, TestResult } from './api.ts';
import { callCheck } from './call-check.ts';

export async function testCheck(check: CheckDefinition, { command, write, ...given }: TestEvent): Promise<TestResult> {
  const cwd = resolve(given.cwd ?? '.');
  const actions: Action[] = [...(given.actions ?? [])];
  if (command !== undefined) actions.push({ kind: 'run', command, shell: 'posix', cwd });
  if (write) actions.push({ kind: 'write', path: resolve(cwd, write.path), content: write.content ?? '' });
  const moment = given.prompt === undefined ? 'before-tool' : 'prompt';
  const usual = { agent: 'claude', moment, name: 'test', sessionId: 'test', env: process.env } as const;
  const event: CheckEvent = { ...usual, ...given, cwd, actions };
  const effects = event.moment === 'before-tool' ? await effectsOf(event) : [];
  return callCheck(check, { event, effects, root: findProject(cwd).root });
}
