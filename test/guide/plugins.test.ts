import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { agentSettings } from '../../src/agents/settings/index.ts';
import { BIN, testHome } from '../support/home.ts';

const PLUGINS = join(import.meta.dirname, '../../plugins');
const read = (path) => readFileSync(join(PLUGINS, path), 'utf8');

// `npm test -- -u` rewrites these files.
test.each([
  ['claude', '${CLAUDE_PLUGIN_ROOT}'],
  ['gemini', '${extensionPath}'],
] as const)("%s's plugin has the hooks that init registers", async (agent, root) => {
  const hooks = {};
  for (const { event, matcher, handler } of agentSettings[agent].hooks(
    (name) => `sh "${root}/start" hook ${agent} ${name}`,
  )) {
    (hooks[event] ??= []).push({ matcher, hooks: [handler] });
  }
  await expect(`${JSON.stringify({ hooks }, null, 2)}\n`).toMatchFileSnapshot(join(PLUGINS, agent, 'hooks/hooks.json'));
});

test.each(['start', 'skills/gatehook/SKILL.md'])("the extension has the plugin's %s", async (path) => {
  await expect(read(`claude/${path}`)).toMatchFileSnapshot(join(PLUGINS, 'gemini', path));
});

test.each(['claude/.claude-plugin/plugin.json', 'gemini/gemini-extension.json'])(
  "%s has the package's version",
  (path) => {
    expect(JSON.parse(read(path)).version).toBe(manifest.version);
  },
);

test('without gatehook the plugin says so and passes; once it is on the PATH, it guards with no init', () => {
  const home = testHome();
  const fire = (event, PATH) => {
    const call = { tool_name: 'Bash', tool_input: { command: 'gatehook-probe --refuse' } };
    const input = JSON.stringify({ session_id: 's', cwd: home.project, hook_event_name: event, ...call });
    return home.run('/bin/sh', [join(PLUGINS, 'claude/start'), 'hook', 'claude', event], {
      input,
      env: { ...home.env, PATH },
    });
  };
  expect(JSON.parse(fire('SessionStart', '/usr/bin:/bin').stdout).systemMessage).toContain('nothing is guarded');
  expect(fire('PreToolUse', '/usr/bin:/bin')).toMatchObject({ status: 0, stdout: '' });

  const command = join(home.home, 'bin/gatehook.sh');
  home.write({ [command]: `#!/bin/sh\nexec ${process.execPath} ${BIN} "$@"\n` });
  home.run('mv', [command, command.replace('.sh', '')]);
  expect(fire('PreToolUse', `${dirname(command)}:/usr/bin:/bin`).stdout).toContain('gatehook [probe]');
  expect(home.git('status', '--porcelain', '--ignored')).toBe('');
});
