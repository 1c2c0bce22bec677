import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { isStop } from '../agents/adapter.ts';
import { claudeViews, type ClaudeView } from '../agents/claude-terms.ts';
import { hookEventOf, REWAKE } from '../agents/events.ts';
import { withInput } from '../agents/decode.ts';
import { PROBE_SESSION } from '../audit/fired.ts';
import { isReadOnly } from '../core/effect.ts';
import type { Event } from '../core/event.ts';
import { digest, listSome } from '../core/text.ts';
import type { Verdict } from '../core/verdict.ts';
import type { CheckContext } from '../policy/check.ts';
import { commandId, Pins } from '../policy/pins.ts';
import type { CheckFile, Handler } from '../policy/sections/handlers.ts';
import { sessionFolder } from '../state/folders.ts';
import { Stored } from '../state/stored.ts';
import { awaitWake, collectNotes, startInBackground } from './background.ts';
import { CHECK, HANDLER } from './handlers.rules.ts';
import { labelOf, type Job } from './job.ts';
import { applies, coversWhole } from './matching.ts';
import { isNested } from './nested.ts';
import { isProjectRelative, runOwnCheck } from './own-checks.ts';
import type { Said } from './reply.ts';
import { runJob } from './run.ts';
import { merge, toVerdict, type Speaker } from './verdicts.ts';

/** Claude Code's defaults. */
const SECONDS = { command: 600, http: 600, mcp_tool: 600, prompt: 30, agent: 60, onPrompt: 30 };

/** How many of a patch's files one handler works on at a time. */
const AT_ONCE = 4;

const inBackground = (handler: Handler) => Boolean(handler.async || handler.asyncRewake);

/** The keys that say when a handler applies or how its answer is taken, not what it does. */
const INCIDENTAL = new Set(['matcher', 'if', 'statusMessage', 'timeout', 'onFailure', 'asksApprover', 'settings']);

const identity = (handler: Handler) =>
  JSON.stringify(
    Object.entries(handler)
      .filter(([key]) => !INCIDENTAL.has(key))
      .toSorted(([a], [b]) => (a < b ? -1 : 1)),
  );

const settingsFor = ({ settings: own }: Handler, { policy: { handlers } }: CheckContext): Job['settings'] => ({
  allowedUrls: handlers.allowedUrls,
  model: own.model ?? handlers.model,
  mcpServers: { ...handlers.mcpServers, ...own.mcpServers },
});

/** A script with a relative path would be lost, or be another, once the agent has changed its directory. */
const namesFileIn = (root: string, { command = '', args = [] }: Handler) =>
  [...command.split(/[\s"';|&()]+/), ...args].some(
    (word) => /^[\w.-]*[./][\w./-]*\w$/.test(word) && !word.startsWith('/') && existsSync(join(root, word)),
  );

function jobFor(handler: Handler, { payload }: ClaudeView, context: CheckContext): Job {
  const { event, project, locations, commandsEnd } = context;
  const usual = Math.min(SECONDS[handler.type], event.moment === 'prompt' ? SECONDS.onPrompt : Infinity);
  const left = inBackground(handler) ? Infinity : Math.max(0, (commandsEnd - performance.now()) / 1000);
  // The trusted policy is this project's, so its scripts are looked for here, wherever the session began.
  const own = { CLAUDE_PROJECT_DIR: project.root, GATEHOOK_AGENT: event.agent };
  // Only Claude Code takes up variables from a hook, but one that writes some must not fail elsewhere.
  const env = { ...(handler.event === 'SessionStart' && { CLAUDE_ENV_FILE: devNull }), ...event.env, ...own };
  return {
    handler,
    payload,
    structure: event.result?.structure,
    settings: settingsFor(handler, context),
    agent: event.agent,
    sessionId: event.sessionId,
    root: project.root,
    cwd: existsSync(event.cwd) && !namesFileIn(project.root, handler) ? event.cwd : project.root,
    env,
    locations,
    seconds: Math.min(handler.timeout ?? usual, left),
  };
}

type Answer = Parameters<typeof merge>[0][number];

/** A handler with the views that it applies to, and for each whether its `if` describes all of it. */
interface Due {
  handler: Handler;
  views: Map<ClaudeView, boolean>;
}

function heldBack(id: string, pins: Pins): Said | undefined {
  const changed = pins.changedScripts(id);
  if (changed.length === 0) return undefined;
  return {
    failure: `did not run: ${listSome(changed)} changed since it was trusted. Review it with \`gatehook trust\``,
  };
}

async function answerOf(
  speaker: Speaker,
  context: CheckContext,
  hear: () => Promise<Said | undefined>,
): Promise<Answer[]> {
  const began = performance.now();
  const said = await hear();
  if (!said) return [];
  const verdict = toVerdict(said, speaker, context);
  const name = `${speaker.rule} ${speaker.label}`;
  context.trace?.({ name, verdict, failure: said.failure, milliseconds: performance.now() - began });
  return [{ verdict, view: speaker.view }];
}

async function runHandler({ handler, views: covered }: Due, pins: Pins, context: CheckContext): Promise<Answer[]> {
  const { command, args } = settingsFor(handler, context).mcpServers[handler.server ?? ''] ?? handler;
  const held = heldBack(commandId(command, args), pins);
  const hear = async (view: ClaudeView) => {
    const job = jobFor(handler, view, context);
    if (held || !inBackground(handler)) return held ?? runJob(job, context);
    if (!context.trace) return startInBackground(job, context).then(() => undefined);
    // A simulation shows what it would have said later.
    const { decision, reason, context: said, message, failure } = await runJob(job, context);
    return { context: handler.asyncRewake && decision === 'deny' ? reason : said, message, failure };
  };
  const views = [...covered.keys()];
  const onFailure = inBackground(handler) ? undefined : handler.onFailure;
  const answers: Answer[] = [];
  for (let first = 0; first < views.length; first += AT_ONCE) {
    const batch = views.slice(first, first + AT_ONCE).map((view) =>
      answerOf(
        {
          rule: HANDLER.id,
          label: labelOf(handler),
          onFailure,
          asksApprover: handler.asksApprover,
          view,
          isPartial: !covered.get(view),
        },
        context,
        () => hear(view),
      ),
    );
    answers.push(...(await Promise.all(batch)).flat());
  }
  return answers;
}

function runCheck(check: CheckFile, pins: Pins, context: CheckContext): Promise<Answer[]> {
  const id = commandId(check.file);
  const isUnseen = isProjectRelative(check.file) && !pins.has(id);
  const held = isUnseen ? { failure: 'did not run: it waits for `gatehook trust`' } : heldBack(id, pins);
  const speaker = { ...check, rule: CHECK.id, label: check.file };
  return answerOf(speaker, context, async () => held ?? runOwnCheck(check, context));
}

/** Each handler once, by its identity. */
async function dueHandlers(handlers: Handler[], views: ClaudeView[], context: CheckContext): Promise<Map<string, Due>> {
  const due = new Map<string, Due>();
  for (const handler of handlers) {
    for (const view of views) {
      if (!(await applies(handler, view, context))) continue;
      const entry: Due = due.get(identity(handler)) ?? { handler, views: new Map() };
      if (handler.onFailure === 'block') entry.handler = { ...entry.handler, onFailure: 'block' };
      entry.views.set(view, entry.views.get(view) || coversWhole(handler, view, context));
      due.set(identity(handler), entry);
    }
  }
  return due;
}

async function runAll(due: Due[], context: CheckContext): Promise<Answer[]> {
  const { policy, project, locations } = context;
  const pins = new Pins(project, locations);
  // Of two entries for one file, the earlier layer's holds.
  const ownChecks = new Map(policy.checks.toReversed().map((check) => [check.file, check]));
  const answers = await Promise.all([
    ...due.map((each) => runHandler(each, pins, context)),
    ...[...ownChecks.values()].map((check) => runCheck(check, pins, context)),
  ]);
  return answers.flat();
}

/** The checks, and the handlers that only the rewritten call is for, may still object to it. */
async function objectionsTo(
  input: Record<string, unknown>,
  handlers: Handler[],
  context: CheckContext,
): Promise<Answer[]> {
  let event: Event;
  try {
    event = withInput(context.event, input);
  } catch {
    // The engine refuses it.
    return [];
  }
  const { effectsOf } = await import('../shell/effects.ts');
  const rewritten = { ...context, event, effects: await effectsOf(event, { signal: context.signal }) };
  const due = await dueHandlers(handlers, claudeViews(event, hookEventOf(event) ?? ''), rewritten);
  const answers = await runAll([...due.values()], rewritten);
  return answers.map(({ verdict }) => ({ verdict: { ...verdict, input: undefined, allow: undefined } }));
}

/** Gemini CLI forgets that a stop was refused as soon as the model calls a tool, and a handler would loop. */
const sentBack = ({ locations, event }: CheckContext) =>
  new Stored<boolean>(join(sessionFolder(locations, event), `sent-back-${digest(event.subagentId ?? '')}.json`), 1);

function keepReadOnly({ event, effects }: CheckContext): Verdict | undefined {
  if (event.moment !== 'before-tool' || isReadOnly(effects)) return undefined;
  return { decision: 'deny', rule: HANDLER.id, reason: 'This session only judges an event, and may change nothing.' };
}

/** Runs the policy's handlers and checks for one event, all at the same time. */
export async function dispatch(context: CheckContext): Promise<Verdict | undefined> {
  const { event, policy, locations } = context;
  if (event.sessionId === PROBE_SESSION) return undefined;
  if (isNested(event.env, locations)) return keepReadOnly(context);
  if (event.name === REWAKE) return awaitWake(context);
  if (event.moment === 'prompt') sentBack(context).remove();
  const notes = policy.handlers.list.some(inBackground) ? collectNotes(context) : undefined;

  const name = hookEventOf(event);
  const handlers = policy.handlers.list.filter((handler) => handler.event === name);
  const views = name && handlers.length > 0 ? claudeViews(event, name) : [];
  if (isStop(event.moment) && sentBack(context).read()) {
    for (const view of views) view.payload = { ...view.payload, stop_hook_active: true };
  }
  const due = await dueHandlers(handlers, views, context);
  if (due.size + policy.checks.length === 0) return notes;

  const answers = [...(await runAll([...due.values()], context)), ...(notes ? [{ verdict: notes }] : [])];
  const { input, decision } = merge(answers, views);
  const unheard = handlers.filter((handler) => !due.has(identity(handler)));
  if (input && decision !== 'deny' && unheard.length + policy.checks.length > 0) {
    answers.push(...(await objectionsTo(input, unheard, context)));
  }
  const verdict = merge(answers, views);
  if (isStop(event.moment)) sentBack(context).write(verdict.decision !== 'pass');
  return verdict;
}
