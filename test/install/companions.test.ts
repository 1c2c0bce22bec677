import { statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { jsonServer, tomlServer } from '../../src/install/companion-files.ts';
import { testHome } from '../support/home.ts';

const ENTRY = { command: 'gatehook', args: ['mcp'] };

test.each([
  '',
  'model = "x"',
  'model = "x"\n',
  '# mine\r\n[mcp_servers.other]\r\ncommand = "a" # why\r\n\r\n',
  '\uFEFFmodel = "x"\n',
])("Codex's file comes back byte for byte: %j", (text) => {
  const format = tomlServer(ENTRY);
  const added = format.add(text);
  expect(parse(added.replace('\uFEFF', ''))).toMatchObject({ mcp_servers: { gatehook: ENTRY } });
  expect(format.add(added)).toBe(added);
  expect(format.remove(added, 0)).toBe(text);
});

test("what Codex or the person wrote after our table stays, as do the person's settings for the server", () => {
  const later = '\n# trust\n[projects."/a"]\ntrust_level = "trusted"\n';
  const text = `${tomlServer(ENTRY).add('a = 1\n')}tool_timeout_sec = 5\n${later}`;
  expect(tomlServer(ENTRY).remove(text, 0)).toBe(`a = 1\n${later}`);
  expect(parse(tomlServer({ command: 'new' }).add(text))).toMatchObject({
    mcp_servers: { gatehook: { command: 'new', tool_timeout_sec: 5 } },
  });
  expect(() => tomlServer(ENTRY).add('mcp_servers = { other = { command = "a" } }')).toThrow('cannot be added to');
});

test.each(['', '{}\n', '{"mcpServers": {}}', '{\r\n\t// mine\r\n\t"mcpServers": { "other": {} }\r\n}'])(
  'a JSON file comes back byte for byte: %j',
  (text) => {
    const format = jsonServer(['mcpServers', 'gatehook'], ENTRY);
    expect(format.remove(format.add(text), format.landmark(text))).toBe(text);
  },
);

test('the server starts with no PATH, doctor shows it, and a skill that agents share stays until the last has gone', () => {
  const home = testHome();
  const claudeFile = join(home.home, '.claude.json');
  expect(home.gatehook('init', '--agent', 'claude,codex,cursor', '--yes').status).toBe(0);
  expect(home.git('status', '--porcelain')).toBe('');
  expect(statSync(claudeFile).mode & 0o777).toBe(0o600);
  const { command, args, alwaysLoad } = JSON.parse(home.read(claudeFile)).projects[home.project].mcpServers.gatehook;
  expect([alwaysLoad, home.run(command, args, { env: {}, input: '' }).status]).toEqual([true, 0]);
  expect(home.gatehook('doctor', '--agent', 'claude').stdout).toMatch(
    /MCP server +~\/\.claude\.json\n +skill +\.claude\/skills/,
  );

  const skill = '.agents/skills/gatehook/SKILL.md';
  home.gatehook('uninstall', '--yes', '--agent', 'codex');
  expect([home.exists(skill), home.exists('.codex')]).toEqual([true, false]);
  home.gatehook('uninstall', '--yes');
  expect([skill, claudeFile, '.agents', '.claude', '.cursor'].filter(home.exists)).toEqual([]);
});

test("a broken file of servers, a link out of the project and the person's own skill are left alone, and the hooks go in", () => {
  const [servers, skill] = ['.cursor/mcp.json', '.agents/skills/gatehook/SKILL.md'];
  const home = testHome({
    [servers]: '{"mcpServers": ',
    [skill]: 'Mine.',
    '.codex/keep': '',
    '../theirs.toml': 'a = 1\n',
  });
  symlinkSync('../../theirs.toml', join(home.project, '.codex/config.toml'));
  const { status, stderr } = home.gatehook('init', '--agent', 'cursor,codex', '--yes');
  expect({ status, stderr }).toEqual({
    status: 1,
    stderr: expect.stringMatching(/mcp\.json is not valid JSON[^]*leads out of the project/),
  });
  expect([servers, skill, '../theirs.toml'].map(home.read)).toEqual(['{"mcpServers": ', 'Mine.', 'a = 1\n']);
  expect(home.exists('.cursor/hooks.json')).toBe(true);
});

test('init fails while hooks are switched off, and doctor names a broken file, git and the state folder', () => {
  const home = testHome({ '.claude/settings.json': '{"disableAllHooks": true}', '.codex/hooks.json': '{"hooks": {' });
  expect(home.gatehook('init', '--agent', 'claude', '--yes', '--no-mcp')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is not guarded'),
  });
  expect(home.exists('.claude/skills')).toBe(false);
  home.write({ '.git/config': '[broken' });
  home.env['XDG_STATE_HOME'] = join(home.project, '.git/config');
  expect(home.gatehook('doctor', '--agent', 'codex').stdout).toMatch(
    /hooks\.json is not valid JSON[^]*git refuses this repository \(fatal: bad config[^]*cannot be written to/,
  );
});
