import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { STOP_FEEDBACK, undecodedEvent } from '../../src/agents/decode.ts';
import { encode } from '../../src/agents/encode.ts';
import { AGENT_NAMES } from '../../src/core/event.ts';
import { actionsOf, callOf, eventOf, fromCursor, PAYLOADS, PROJECT, recorded, toolCall } from './support.ts';

const at = (path) => `${PROJECT}/${path}`;
const run = (command, cwd = PROJECT, shell = 'posix') => ({ kind: 'run', command, shell, cwd });
const edit = (path, from, to) => ({ kind: 'edit', path: at(path), replacements: [{ from, to }] });
const read = (path) => ({ kind: 'read', path: at(path) });
const write = (path, content) => ({ kind: 'write', path: at(path), content });

describe('recorded payloads', () => {
  const MOMENTS = {
    'session-start': /^sessionStart/i,
    prompt: /^(userPrompt|BeforeAgent)/i,
    'before-tool': /^(preTool|BeforeTool)/i,
    'after-tool': /^(postTool|AfterTool)/i,
    stop: /^(stop|agentStop|AfterAgent)/i,
    'session-end': /^SessionEnd/,
    other: /^(PermissionRequest|Notification)/,
  };
  const all = readdirSync(PAYLOADS).flatMap((folder) =>
    readdirSync(join(PAYLOADS, folder)).map((file) => [folder, file.replace('.json', '')]),
  );

  test.each(all)('%s %s', (folder, name) => {
    const [agent, , registrar = agent] = folder.split('-');
    const payload = recorded(`${folder}/${name}`);
    const event = eventOf(registrar, payload);
    expect(event).toMatchObject({ agent, cwd: PROJECT, sessionId: payload.session_id ?? payload.sessionId });
    expect(name).toMatch(MOMENTS[event.moment]);
    expect(event.actions).toHaveLength(event.moment.endsWith('-tool') || name.startsWith('PermissionRequest') ? 1 : 0);
    // Whoever sent it is recognised behind a hook from Claude Code's settings too.
    expect(eventOf('claude', payload).agent).toBe(agent);
  });

  test.each([
    ['claude/PreToolUse.shell', run('touch canary.txt')],
    ['claude/PreToolUse.edit', edit('notes.txt', 'hello', 'goodbye')],
    ['claude/PreToolUse.write', write('notes.txt', 'hello\n')],
    ['claude/PreToolUse.read', read('notes.txt')],
    ['codex/PreToolUse.shell-code-mode', run('touch ok')],
    ['codex/PreToolUse.edit', edit('notes.txt', 'hello\n', 'goodbye\n')],
    ['codex/PreToolUse.write', write('notes.txt', 'hello\n')],
    ['gemini/BeforeTool.shell', run('touch canary.txt')],
    ['gemini/BeforeTool.edit', edit('notes.txt', 'hello', 'goodbye')],
    ['gemini/BeforeTool.write', write('notes.txt', 'hello\n')],
    ['gemini/BeforeTool.read', read('notes.txt')],
    ['copilot/preToolUse.shell', run('pwd')],
    ['copilot/preToolUse.edit', edit('n.txt', 'x', 'y')],
    ['copilot/preToolUse.write', write('n.txt', 'x\n')],
    ['copilot/preToolUse.read', read('a.txt')],
  ])('the action of %s', (name, action) => {
    expect(eventOf(name.split('/')[0], recorded(name)).actions).toEqual([action]);
  });

  test.each(['shell', 'edit', 'write', 'read', 'search'])("Copilot's two dialects agree on %s", (kind) => {
    const { actions } = eventOf('copilot', recorded(`copilot/preToolUse.${kind}`));
    expect(eventOf('claude', recorded(`copilot-via-claude/PreToolUse.${kind}`)).actions).toEqual(actions);
  });

  test.each([
    ['claude/PostToolUse.read', 'goodbye\n', false],
    ['claude/PostToolUse.edit', '', false],
    ['claude/PostToolUseFailure.shell', expect.stringContaining('cannot remove'), true],
    ['codex/PostToolUse.read', 'goodbye\n', false],
    ['gemini/AfterTool.read', 'goodbye\n', false],
    ['gemini/AfterTool.shell-failed', expect.stringContaining('cannot remove'), true],
    ['copilot/postToolUse.read', 'hello\n', false],
    ['copilot/postToolUseFailure.read', 'Path does not exist', true],
  ])('the result of %s', (name, output, failed) => {
    expect(eventOf(name.split('/')[0], recorded(name)).result).toMatchObject({ output, failed });
  });
});

describe('other tools', () => {
  const search = (path, more = {}) => ({ kind: 'search', path, ...more });
  const mcp = (server, tool) => ({ kind: 'mcp', server, tool, input: { q: 1 } });
  const fetch = (url) => ({ kind: 'fetch', url });

  test.each([
    ['claude', 'PowerShell', { command: 'ls' }, [run('ls', PROJECT, 'powershell')]],
    ['claude', 'Monitor', { command: 'tail -f log' }, [run('tail -f log')]],
    ['claude', 'Monitor', { ws: { url: 'wss://example.com' } }, []],
    ['claude', 'Read', { file_path: '~/.npmrc' }, [{ kind: 'read', path: '/home/dev/.npmrc' }]],
    ['claude', 'Read', { file_path: at('src/../.env') }, [read('.env')]],
    ['claude', 'Write', { file_path: 'empty', content: '' }, [write('empty', '')]],
    ['claude', 'MultiEdit', { file_path: 'a', edits: [{ old_string: 'x', new_string: '' }] }, [edit('a', 'x', '')]],
    ['claude', 'NotebookEdit', { notebook_path: 'a.ipynb', new_source: 'x' }, [edit('a.ipynb', '', 'x')]],
    ['claude', 'NotebookEdit', { notebook_path: 'a.ipynb', edit_mode: 'delete' }, [edit('a.ipynb', '', '')]],
    ['claude', 'Grep', { pattern: 'KEY', path: '.env' }, []],
    [
      'claude',
      'Grep',
      { pattern: 'KEY', output_mode: 'content', glob: '*.{ts,js},.env *.md', '-i': true },
      [search(PROJECT, { pattern: 'KEY', ignoreCase: true, globs: ['*.{ts,js}', '.env', '*.md'] })],
    ],
    ['claude', 'WebFetch', { url: 'https://example.com', prompt: 'Read' }, [fetch('https://example.com')]],
    ['claude', 'mcp__my_db__run__sql', { q: 1 }, [mcp('my_db', 'run__sql')]],
    ['claude', 'TodoWrite', { todos: [] }, []],
    ['claude', 'constructor', {}, []],
    ['codex', 'mcp__db__query', { q: 1 }, [mcp('db', 'query')]],
    ['codex', 'view_image', { path: 'a.png' }, [read('a.png')]],
    ['codex', 'update_plan', 'any text', []],
    ['gemini', 'run_shell_command', { command: 'ls', dir_path: 'web' }, [run('ls', at('web'))]],
    ['gemini', 'read_file', { file_path: '@.env' }, [read('.env')]],
    ['gemini', 'read_file', { file_path: `file://${PROJECT}/a%20b` }, [read('a b')]],
    ['gemini', 'read_file', { file_path: '100%' }, [read('100%')]],
    [
      'gemini',
      'read_many_files',
      { include: ['.env', 'config/**/*.pem', '*.md'] },
      [search(at('.env')), search(at('config'), { globs: ['**/*.pem'] }), search(PROJECT, { globs: ['*.md'] })],
    ],
    [
      'gemini',
      'grep_search',
      { pattern: 'a.b', fixed_strings: true, dir_path: 'src', include_pattern: '*.ts' },
      [search(at('src'), { pattern: String.raw`a\.b`, ignoreCase: true, globs: ['*.ts'] })],
    ],
    ['gemini', 'grep_search', { pattern: 'x', names_only: true }, []],
    [
      'gemini',
      'web_fetch',
      { prompt: 'Compare https://a.example/x and http://b.example' },
      [fetch('https://a.example/x'), fetch('http://b.example')],
    ],
    ['cursor', 'Shell', { command: 'ls', working_directory: at('web') }, [run('ls', at('web'))]],
    ['cursor', 'Shell', { command: 'ls', cwd: '' }, [run('ls')]],
    ['cursor', 'Read', { path: 'a' }, [read('a')]],
    ['cursor', 'Write', { file_path: 'a', contents: 'x' }, [write('a', 'x')]],
    ['cursor', 'Write', { file_path: 'a', old_string: 'x', new_string: 'y' }, [edit('a', 'x', 'y')]],
    ['cursor', 'Delete', { file_path: 'a' }, [{ kind: 'delete', path: at('a') }]],
    ['cursor', 'Grep', { pattern: 'x', file_path: 'a' }, [search(at('a'), { pattern: 'x', ignoreCase: false })]],
    ['cursor', 'MCP:query', { q: 1 }, [mcp('', 'query')]],
    ['copilot', 'bash', '{"command":"ls"}', [run('ls')]],
    ['copilot', 'powershell', { command: 'ls' }, [run('ls', PROJECT, 'powershell')]],
    ['copilot', 'apply_patch', '*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\n', [write('a', 'x\n')]],
    ['copilot', 'str_replace_editor', { command: 'view', path: 'a' }, [read('a')]],
    ['copilot', 'str_replace_editor', { command: 'create', path: 'a', file_text: 'x' }, [write('a', 'x')]],
    ['copilot', 'str_replace_editor', { command: 'insert', path: 'a', new_str: 'x' }, [edit('a', '', 'x')]],
    [
      'copilot',
      'rg',
      { pattern: 'x', paths: ['a', 'b'], output_mode: 'content' },
      ['a', 'b'].map((path) => search(at(path), { pattern: 'x', ignoreCase: false })),
    ],
    ['copilot', 'my-db-query', { q: 1 }, [mcp('my-db', 'query')]],
  ])('%s %s %j', (agent, tool, input, actions) => {
    expect(actionsOf(agent, tool, input)).toEqual(actions);
  });

  test('Gemini names an MCP tool in its context', () => {
    const call = {
      ...toolCall('gemini', 'mcp_db_q...y', { q: 1 }),
      mcp_context: { server_name: 'db', tool_name: 'query' },
    };
    expect(eventOf('gemini', call).actions).toEqual([mcp('db', 'query')]);
  });

  test.each([
    ['beforeShellExecution', { command: 'ls', cwd: at('web') }, run('ls', at('web'))],
    ['beforeReadFile', { file_path: at('.env'), content: 'x' }, read('.env')],
    ['beforeMCPExecution', { tool_name: 'query', tool_input: '{"q":1}' }, mcp('', 'query')],
    ['afterFileEdit', { file_path: at('a'), edits: [{ old_string: 'x', new_string: 'y' }] }, edit('a', 'x', 'y')],
  ])("Cursor's %s", (name, fields, action) => {
    expect(eventOf('cursor', fromCursor(name, fields)).actions).toEqual([action]);
  });

  test('an image is not text that the model reads', () => {
    const tool_response = [
      { type: 'image', data: 'QUJD', mimeType: 'image/png' },
      { type: 'text', text: 'A cat' },
    ];
    const { result } = eventOf('claude', {
      ...recorded('claude/PostToolUse.read'),
      tool_name: 'mcp__a__b',
      tool_response,
    });
    expect(result?.output).toContain('A cat');
    expect(result?.output).not.toContain('QUJD');
  });
});

describe('other moments', () => {
  test('a changed settings file and attachments are files', () => {
    const change = { hook_event_name: 'ConfigChange', source: 'local_settings', file_path: at('a'), cwd: PROJECT };
    expect(eventOf('claude', change)).toMatchObject({
      moment: 'config-change',
      source: 'local_settings',
      files: [at('a')],
    });
    const prompt = fromCursor('beforeSubmitPrompt', { prompt: 'See', attachments: [{ type: 'file', file_path: 'a' }] });
    expect(eventOf('cursor', prompt)).toMatchObject({ moment: 'prompt', prompt: 'See', files: [at('a')] });
  });

  test('our own reply to a stop, handed back as a prompt, is marked', () => {
    const again = (prompt) => eventOf('gemini', { ...recorded('gemini/BeforeAgent'), prompt }).source;
    expect(again('gatehook [stop-gate]: `npm test` failed.')).toBe(STOP_FEEDBACK);
    expect(again('Why did gatehook [stop-gate] fire?')).toBeUndefined();
  });

  test('a turn that the person aborted in Cursor is no stop', () => {
    expect(eventOf('cursor', fromCursor('stop', { status: 'completed' })).moment).toBe('stop');
    expect(eventOf('cursor', fromCursor('stop', { status: 'aborted' })).moment).toBe('other');
  });

  test("the payload's event name wins over the registered one", () => {
    expect(eventOf('claude', recorded('claude/Stop'), { eventName: 'PreToolUse' }).moment).toBe('stop');
  });
});

describe('malformed payloads', () => {
  test.each([
    ['', 'the payload is empty'],
    ['{"tool_input": {"command": "TOKEN', /^the payload is not valid JSON( at position \d+)?$/],
    ['TOKEN', /^the payload is not valid JSON$/],
    ['[]', 'the payload is not a JSON object'],
    [{}, 'the payload has no "hook_event_name"'],
    [{ hook_event_name: 'PreToolUse' }, 'the payload has no "tool_name"'],
    [{ hook_event_name: 'Stop', cwd: 1 }, '"cwd" in the payload is not a string'],
    [toolCall('claude', 'Bash', null), 'the input of Bash is not a JSON object'],
    [toolCall('claude', 'Bash', {}), 'the input of Bash has no "command"'],
    [toolCall('claude', 'Bash', { command: ['ls'] }), '"command" in the input of Bash is not a string'],
    [toolCall('claude', 'Write', { file_path: 'a' }), 'the input of Write has no "content"'],
  ])('%j', (payload, cause) => {
    expect(() => eventOf('claude', payload)).toThrow(cause);
  });

  test('the guess takes its moment from the registered event, and its agent from what is left', () => {
    expect(undecodedEvent(callOf('gemini', '{'))).toMatchObject({ moment: 'before-tool', name: 'BeforeTool' });
    expect(undecodedEvent(callOf('cursor', '{'))).toMatchObject({ moment: 'before-tool', name: 'preToolUse' });
    expect(undecodedEvent(callOf('codex', '{', { eventName: 'Stop' })).moment).toBe('stop');
    expect(undecodedEvent(callOf('claude', toolCall('cursor', 'Shell', 1))).agent).toBe('cursor');
  });

  test('whatever was sent before a tool, a refusal can be encoded', () => {
    const keys = fc.constantFrom('cwd', 'session_id', 'tool_name', 'timestamp', 'transcript_path', 'workspace_roots');
    const payloads = fc.oneof(fc.string(), fc.json(), fc.dictionary(keys, fc.jsonValue()));
    const property = fc.property(fc.constantFrom(...AGENT_NAMES), payloads, (agent, payload) => {
      const reply = encode(undecodedEvent(callOf(agent, payload)), { decision: 'deny', rule: 'r', reason: 'No.' });
      expect(reply.stdout).toContain('"deny"');
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

test.each([
  ['claude', 'Grep', { pattern: 'a', output_mode: 'content', '-A': 2 }, true],
  ['claude', 'Grep', { pattern: 'a', output_mode: 'content', '-C': 0 }, undefined],
  ['gemini', 'grep_search', { pattern: 'a', before: 1 }, true],
])('a search by %s says whether it shows the lines around a match', (agent, tool, input, context) => {
  expect(eventOf(agent, toolCall(agent, tool, input)).actions[0].context).toBe(context);
});
