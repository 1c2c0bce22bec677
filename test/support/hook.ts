import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { installLauncher } from '../../src/daemon/launcher.ts';
import { handle } from '../../src/engine/handle.ts';
import { trustPolicy } from '../../src/engine/load-policy.ts';
import { findProject } from '../../src/workspace/project.ts';

/** A reply in Claude Code's or Codex's terms. `decision` is pass, ask or deny; `text` is what the model reads. */
export function readReply({ stdout, stderr, exitCode }) {
  const json = stdout.trim() ? JSON.parse(stdout) : {};
  const detail = json.hookSpecificOutput ?? {};
  const text = [detail.permissionDecisionReason, json.reason, detail.additionalContext, stderr]
    .filter(Boolean)
    .join('\n');
  const decision = detail.permissionDecision ?? (json.decision || exitCode === 2 ? 'deny' : 'pass');
  const rule = /gatehook \[([^\]]+)\]/.exec(text)?.[1];
  return { decision, rule, text, message: json.systemMessage, json, stdout, exitCode };
}

export const SILENT = { stdout: '', text: '', exitCode: 0 };

/** Sends a call through the installed launcher, as an agent does. */
export async function throughRelay(home, { agent, scope = 'project', eventName = '', payload, cwd, env }) {
  home.launcher ??= installLauncher(home.locations).bash;
  const child = spawn(home.launcher, [agent, scope, eventName], { cwd, env });
  child.stdin.on('error', () => {}).end(payload);
  const [stdout, stderr, [exitCode]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, 'close'),
  ]);
  return { stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString(), exitCode };
}

/**
 * Plays one session of Claude Code (or Codex, whose payloads are alike) in a home from `createHome`. Events go to the
 * source in this process or, with `relay`, through the launcher to the built daemon. Nothing is executed.
 */
export function playAgent(home, { agent = 'claude', relay = false, env = {}, session = randomUUID() } = {}) {
  async function fire(eventName, fields = {}) {
    const payload = JSON.stringify({ session_id: session, cwd: home.project, hook_event_name: eventName, ...fields });
    const call = { agent, scope: 'project', eventName, payload, cwd: home.project, env: { ...home.env, ...env } };
    return readReply(await (relay ? throughRelay(home, call) : handle(call, home.locations)));
  }
  const before = (tool_name, tool_input, fields = {}) =>
    fire('PreToolUse', { tool_name, tool_input, tool_use_id: randomUUID(), ...fields });

  /** Both events of one tool call, with `act` standing in for the tool. Resolves to the last reply. */
  async function call(tool_name, tool_input, act, tool_response = {}) {
    const fields = { tool_name, tool_input, tool_use_id: randomUUID() };
    const reply = await fire('PreToolUse', fields);
    if (reply.decision !== 'pass') return reply;
    await act();
    return fire('PostToolUse', { ...fields, tool_response });
  }

  return {
    session,
    fire,
    before,
    call,
    start: (source = 'startup') => fire('SessionStart', { source }),
    prompt: (prompt = 'Do the task.') => fire('UserPromptSubmit', { prompt }),
    shell: (command, fields = {}) => before('Bash', { command }, fields),
    write: (path, content) =>
      call('Write', { file_path: resolve(home.project, path), content }, () => home.write({ [path]: content })),
    stop: () => fire('Stop', { stop_hook_active: false }),
  };
}

/** Writes the project's policy and trusts it. JSON is YAML too. */
export async function setPolicy(home, policy) {
  home.write({ 'gatehook.yaml': typeof policy === 'string' ? policy : JSON.stringify(policy) });
  await trustPolicy(findProject(home.project), home.locations);
}
