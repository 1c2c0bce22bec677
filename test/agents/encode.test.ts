import { describe, expect, test } from 'vitest';
import { encode, MOST_REPLY_CHARACTERS } from '../../src/agents/encode.ts';
import { AGENT_NAMES } from '../../src/core/event.ts';
import { PASS } from '../../src/core/verdict.ts';
import { eventOf, fromCursor, recorded, replyTo, toolCall } from './support.ts';

const DENY = { decision: 'deny', rule: 'r', reason: 'No.', instead: 'Try this.' };
const ASK = { ...DENY, decision: 'ask' };
const WHY = 'gatehook [r]: No.\nTry this.';

const event = (name) => eventOf(name.split('/')[0], recorded(name));
const cursor = (name, fields = {}) => eventOf('cursor', fromCursor(name, fields));
const nested = (hookEventName, fields) => ({ hookSpecificOutput: { hookEventName, ...fields } });
const permission = (permissionDecision) => ({ permissionDecision, permissionDecisionReason: WHY });

const before = {
  claude: event('claude/PreToolUse.shell'),
  codex: event('codex/PreToolUse.shell'),
  gemini: event('gemini/BeforeTool.shell'),
  cursor: eventOf('cursor', toolCall('cursor', 'Shell', { command: 'ls' })),
  copilot: event('copilot/preToolUse.shell'),
};
const after = {
  claude: event('claude/PostToolUse.read'),
  codex: event('codex/PostToolUse.read'),
  gemini: event('gemini/AfterTool.read'),
  cursor: cursor('postToolUse', { tool_name: 'MCP:get', tool_input: {}, tool_output: '{"text":"goodbye"}' }),
  copilot: event('copilot/postToolUse.read'),
};
const stop = {
  claude: event('claude/Stop'),
  codex: event('codex/Stop'),
  gemini: event('gemini/AfterAgent'),
  cursor: cursor('stop', { status: 'completed' }),
  copilot: event('copilot/agentStop'),
};

test.each(AGENT_NAMES)('%s hears nothing of a pass, unless it needs to', (agent) => {
  expect(replyTo(before[agent], PASS)).toEqual(agent === 'cursor' ? { permission: 'allow' } : undefined);
  expect(replyTo(after[agent], PASS)).toBeUndefined();
  expect(replyTo(stop[agent], PASS)).toBeUndefined();
});

describe('before a tool', () => {
  const denials = {
    claude: nested('PreToolUse', permission('deny')),
    codex: nested('PreToolUse', permission('deny')),
    gemini: { decision: 'deny', reason: WHY },
    cursor: { permission: 'deny', user_message: WHY, agent_message: WHY },
    copilot: permission('deny'),
  };

  test.each(AGENT_NAMES)('%s gets a deny in its own terms and no others', (agent) => {
    expect(replyTo(before[agent], DENY)).toEqual(denials[agent]);
    expect(replyTo(before[agent], { ...DENY, decision: 'defer' })).toEqual(denials[agent]);
    expect(replyTo(before[agent], { ...DENY, input: { command: 'x' } })).toEqual(denials[agent]);
  });

  test('ask is sent only where it holds', () => {
    expect(replyTo(before.claude, ASK)).toEqual(nested('PreToolUse', permission('ask')));
    expect(replyTo(before.copilot, ASK)).toEqual(permission('ask'));
    expect(replyTo(cursor('beforeShellExecution', { command: 'ls' }), ASK).permission).toBe('ask');
    for (const agent of ['codex', 'gemini', 'cursor']) expect(replyTo(before[agent], ASK)).toEqual(denials[agent]);
  });

  test("rewritten input does not skip the person's own prompt", () => {
    const input = { command: 'ls -a' };
    const reply = (agent) => replyTo(before[agent], { ...PASS, input });
    expect(reply('claude')).toEqual(nested('PreToolUse', { updatedInput: input }));
    expect(reply('codex')).toEqual(nested('PreToolUse', { permissionDecision: 'allow', updatedInput: input }));
    expect(reply('gemini')).toEqual(nested('BeforeTool', { tool_input: input }));
    expect(reply('cursor')).toEqual({ permission: 'allow', updated_input: input });
    expect(reply('copilot')).toEqual({ modifiedArgs: input });
  });

  test('a deny for Codex carries no field that would void it', () => {
    const reply = replyTo(before.codex, { ...DENY, context: 'More.', message: 'Note.', endTurn: true });
    expect(reply).toEqual({
      ...nested('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: `${WHY}\n\nMore.` }),
      systemMessage: 'Note.',
    });
  });

  test('a long reason keeps both its ends, and no half of a character', () => {
    for (const padding of ['', ' ']) {
      const { reason } = replyTo(before.gemini, { ...DENY, reason: padding + '😀'.repeat(50_000) });
      expect(reason.length).toBeLessThanOrEqual(MOST_REPLY_CHARACTERS);
      expect(reason).toMatch(/^gatehook \[r\].*Try this\.$/s);
      expect(reason.isWellFormed()).toBe(true);
    }
  });
});

describe('after a tool', () => {
  test('findings stand beside the result, never in its place', () => {
    expect(replyTo(after.claude, DENY)).toEqual({ decision: 'block', reason: WHY });
    expect(replyTo(after.codex, DENY)).toEqual(nested('PostToolUse', { additionalContext: WHY }));
    expect(replyTo(after.gemini, DENY)).toEqual(nested('AfterTool', { additionalContext: WHY }));
    expect(replyTo(after.cursor, DENY)).toEqual({ additional_context: WHY });
    expect(replyTo(after.copilot, DENY)).toEqual({ additionalContext: WHY });
  });

  test("output is replaced in the tool's own shape, and literally", () => {
    const output = ['goodbye', 'hello'].map((from) => ({ from, to: '[$&]' }));
    const reply = (agent) => replyTo(after[agent], { ...PASS, output });
    const { file } = after.claude.payload.tool_response as { file: object };
    const updatedToolOutput = { type: 'text', file: { ...file, content: '[$&]\n' } };
    expect(reply('claude')).toEqual(nested('PostToolUse', { updatedToolOutput }));
    expect(reply('codex')).toEqual({ decision: 'block', reason: '[$&]\n' });
    expect(reply('gemini')).toEqual({ decision: 'deny', reason: '[$&]\n' });
    expect(reply('cursor')).toEqual({ updated_mcp_tool_output: { text: '[$&]' } });
    expect(reply('copilot')).toEqual({ modifiedResult: { resultType: 'success', textResultForLlm: '[$&]\n' } });
  });

  test('what is said about replaced output goes with it, also past a noisy shell', () => {
    const verdict = { ...PASS, context: 'Masked.', output: [{ from: 'goodbye\n', to: '[x]' }] };
    expect(replyTo(after.gemini, verdict).reason).toBe('[x]\n\nMasked.');
    const noisy = { ...after.codex, env: { SHELL: '/bin/zsh' } };
    expect(encode(noisy, verdict)).toMatchObject({ exitCode: 2, stderr: '[x]\n\nMasked.\n' });
    expect(encode(noisy, DENY).exitCode).toBe(0);
  });

  test('the event says where output cannot be replaced', () => {
    const shell = cursor('postToolUse', { tool_name: 'Shell', tool_input: { command: 'ls' }, tool_output: 'x' });
    for (const fixed of [shell, event('claude/PostToolUseFailure.shell'), event('copilot/postToolUseFailure.read')]) {
      expect(fixed.accepts.replacedOutput).toBe(false);
    }
  });
});

describe('at a stop', () => {
  test('a deny sends the agent back', () => {
    for (const agent of ['claude', 'codex', 'copilot']) {
      expect(replyTo(stop[agent], DENY)).toEqual({ decision: 'block', reason: WHY });
    }
    expect(replyTo(stop.gemini, DENY)).toEqual({ decision: 'deny', reason: WHY });
    expect(replyTo(stop.cursor, DENY)).toEqual({ followup_message: WHY });
  });

  test.each(['claude', 'codex', 'gemini'])('a pass lets %s end, with a word for the person', (agent) => {
    expect(replyTo(stop[agent], { ...PASS, context: 'More.', message: 'Note.' })).toEqual({ systemMessage: 'Note.' });
  });
});

describe('at other moments', () => {
  test('a prompt is held back', () => {
    const block = { decision: 'block', reason: WHY };
    expect(replyTo(event('claude/UserPromptSubmit'), DENY)).toMatchObject(block);
    expect(replyTo(event('codex/UserPromptSubmit'), DENY)).toEqual(block);
    expect(replyTo(event('gemini/BeforeAgent'), DENY)).toEqual({ decision: 'deny', reason: WHY });
    expect(replyTo(cursor('beforeSubmitPrompt', { prompt: '' }), DENY)).toEqual({ continue: false, user_message: WHY });
  });

  test('Copilot CLI cannot hold a prompt back, so the model gets the reason in its place', () => {
    const prompt = eventOf('copilot', { sessionId: 's', prompt: 'KEY', transformedPrompt: 'Now: KEY' });
    expect(replyTo(prompt, DENY).modifiedTransformedPrompt).toMatch(/^gatehook \[r\](?!.*KEY)/s);
    expect(replyTo(prompt, { ...PASS, context: 'More.' })).toEqual({ modifiedTransformedPrompt: 'Now: KEY\n\nMore.' });
    expect(replyTo(prompt, PASS)).toBeUndefined();
  });

  test('Copilot CLI shows a message as progress, but never beside a refusal', () => {
    expect(replyTo(stop.copilot, { ...PASS, message: 'Note.' })).toEqual({ type: 'progress', message: 'Note.' });
    expect(replyTo(before.copilot, { ...DENY, message: 'Note.' })).toEqual(permission('deny'));
  });

  test('a session starts with context, and an objection goes to the person', () => {
    const context = { ...PASS, context: 'Rules.' };
    for (const agent of ['claude', 'codex', 'gemini']) {
      const start = event(`${agent}/SessionStart`);
      expect(replyTo(start, context)).toEqual(nested('SessionStart', { additionalContext: 'Rules.' }));
      expect(replyTo(start, DENY)).toEqual({ systemMessage: WHY });
    }
    expect(replyTo(cursor('sessionStart'), context)).toEqual({ additional_context: 'Rules.' });
    expect(replyTo(event('copilot/sessionStart'), context)).toEqual({ additionalContext: 'Rules.' });
  });
});

test('only a headless Claude Code that is new enough is told to defer', () => {
  const headless = {
    CLAUDE_CODE_ENTRYPOINT: 'sdk-cli',
    CLAUDE_CODE_SESSION_ATTENDED: '0',
    AI_AGENT: 'claude-code_2-1-1000_harness',
  };
  const decision = (env, more = {}) =>
    replyTo({ ...before.claude, env: { ...headless, ...env }, ...more }, { ...DENY, decision: 'defer' })
      .hookSpecificOutput.permissionDecision;
  expect(decision({})).toBe('defer');
  expect(decision({ AI_AGENT: 'claude-code_2-1-200_harness' })).toBe('deny');
  expect(decision({ CLAUDE_CODE_SESSION_ATTENDED: '1' })).toBe('deny');
  expect(decision({}, { subagentId: 'a' })).toBe('deny');
  expect(decision({}, { agent: 'codex' })).toBe('deny');
});
