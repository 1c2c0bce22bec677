import type * as zod from 'zod';
import { HOOK_EVENTS, isToolEvent, parseMatcher } from '../../agents/events.ts';
import { AGENT_NAMES } from '../../core/event.ts';
import { defineSection, type Zod } from '../section.ts';
import { timeout } from './gates.ts';

/** For each type, the keys that it needs, and then those that it may have beside the common ones. */
const TYPE_KEYS = {
  command: [['command'], ['args', 'shell']],
  http: [['url'], ['headers', 'allowedEnvVars']],
  mcp_tool: [['server', 'tool'], ['input']],
  prompt: [['prompt'], ['model']],
  agent: [['prompt'], ['model', 'agent']],
} as const;

export type HandlerType = keyof typeof TYPE_KEYS;

const HANDLER_TYPES = Object.keys(TYPE_KEYS) as HandlerType[];

/** A permission rule: a tool, and perhaps what it is used on. */
export const CONDITION = /^([\w*-]+)(?:\((.+)\))?$/s;

const text = (z: Zod, description: string) => z.string().trim().min(1).optional().describe(description);
const webAddress = (z: Zod) => z.url({ protocol: /^https?$/, error: 'is not an http or https URL' });
const onFailure = (z: Zod) =>
  z.enum(['continue', 'block']).optional().describe('Whether a crash or a timeout lets the event go on.');

const handlerShape = (z: Zod) => ({
  type: z.enum(HANDLER_TYPES).optional().describe('It is `command` when left out.'),
  matcher: z.string().optional().describe("Claude Code's tool names, such as Edit|Write, or a regular expression."),
  if: z.string().regex(CONDITION, 'is one permission rule, such as Bash(git commit *) or Edit(*.ts)').optional(),
  timeout: timeout(z),
  statusMessage: text(z, 'What the handler is doing, in a few words.'),
  onFailure: onFailure(z),
  async: z.boolean().optional().describe('Runs in the background, and decides nothing.'),
  asyncRewake: z.boolean().optional().describe('Runs in the background, and wakes the agent on exit code 2.'),
  command: text(z, 'A shell command or, with `args`, a program.'),
  args: z.array(z.string()).optional(),
  shell: z.enum(['bash', 'powershell']).optional(),
  url: webAddress(z).optional(),
  headers: z.record(z.string(), z.string()).optional(),
  allowedEnvVars: z.array(z.string()).optional().describe('The variables that `headers` may use.'),
  server: text(z, 'One of `mcpServers`.'),
  tool: text(z, "The MCP tool's name."),
  input: z.record(z.string(), z.unknown()).optional().describe('Text may hold fields, as ${tool_input.file_path}.'),
  prompt: text(z, '$ARGUMENTS stands for the payload.'),
  model: text(z, "The model's name."),
  agent: z.enum(AGENT_NAMES).optional().describe('The CLI to start. By default, the one that sent the event.'),
});

/** One handler in Claude Code's terms. */
export type HandlerDefinition = zod.infer<zod.ZodObject<ReturnType<typeof handlerShape>>>;

export interface Handler extends HandlerDefinition {
  type: HandlerType;
  /** A key of `HOOK_EVENTS`. */
  event: string;
  /** Those of its own file, which a later file cannot redirect. */
  settings: Omit<Settings, 'allowedUrls'>;
  /** Set for the team's: its `ask` goes to an approver. */
  asksApprover?: boolean;
}

/** A handler, or a group of them under one matcher as Claude Code's settings have it. */
export type HandlerEntry = HandlerDefinition & { hooks?: HandlerDefinition[] };

const settingsShape = (z: Zod) => ({
  allowedUrls: z.array(z.string()).optional().describe('Where `http` handlers may send. `*` stands for any text.'),
  model: z
    .strictObject({
      api: z.enum(['anthropic', 'openai']).optional(),
      url: webAddress(z).optional().describe('The base URL.'),
      name: text(z, "The model's name."),
      keyEnv: text(z, 'The environment variable that holds the key.'),
    })
    .optional()
    .describe('What `prompt` handlers ask.'),
  mcpServers: z
    .record(
      z.string(),
      z
        .strictObject({
          type: z.enum(['stdio', 'http']).optional(),
          command: z.string().min(1).optional(),
          args: z.array(z.string()).optional(),
          env: z.record(z.string(), z.string()).optional(),
          url: z.string().min(1).optional(),
          headers: z.record(z.string(), z.string()).optional(),
        })
        .refine(({ command, url }) => !command !== !url, 'needs either `command` or `url`'),
    )
    .optional()
    .describe('The servers that `mcp_tool` handlers call, as in .mcp.json.'),
});

type Settings = zod.infer<zod.ZodObject<ReturnType<typeof settingsShape>>>;
export type ModelSettings = NonNullable<Settings['model']>;
export type McpServer = NonNullable<Settings['mcpServers']>[string];

type Problem = [path: (string | number)[], message: string];

function* handlerProblems(handler: HandlerDefinition, event: string): Generator<Problem> {
  const { type = 'command' } = handler;
  const [needed, optional] = TYPE_KEYS[type];
  const own: string[] = [...needed, ...optional];
  for (const key of Object.values(TYPE_KEYS).flat(2)) {
    if (key in handler && !own.includes(key)) yield [[key], `does not go with \`type: ${type}\``];
  }
  for (const key of needed) if (!(key in handler)) yield [[], `a handler of type ${type} needs \`${key}\``];
  if (handler.if && !isToolEvent(event)) yield [['if'], `never holds, since ${event} is not about a tool`];
}

function* entryProblems({ hooks, ...entry }: HandlerEntry, event: string): Generator<Problem> {
  for (const { matcher } of [entry, ...(hooks ?? [])]) {
    try {
      parseMatcher(matcher);
    } catch {
      yield [['matcher'], 'is neither a list of names nor a regular expression'];
    }
  }
  if (!hooks) return yield* handlerProblems(entry, event);
  for (const key of Object.keys(entry)) if (key !== 'matcher') yield [[key], 'belongs in an item of `hooks`'];
  for (const [index, handler] of hooks.entries()) {
    for (const [path, message] of handlerProblems(handler, event)) yield [['hooks', index, ...path], message];
  }
}

const eventsIn = (written: object) =>
  Object.entries(written).filter(([key]) => Object.hasOwn(HOOK_EVENTS, key)) as [string, HandlerEntry[]][];

export const handlers = defineSection({
  schema(z) {
    const handler = z.strictObject(handlerShape(z));
    const entries = z.array(handler.extend({ hooks: z.array(handler).optional() })).meta({ id: 'handlers' });
    const events = Object.fromEntries(Object.keys(HOOK_EVENTS).map((event) => [event, entries.optional()]));
    const section = z.strictObject({ ...events, ...settingsShape(z) }).superRefine((written, context) => {
      for (const [event, list] of eventsIn(written)) {
        for (const [index, entry] of list.entries()) {
          for (const [path, message] of entryProblems(entry, event)) {
            context.addIssue({ code: 'custom', path: [event, index, ...path], message });
          }
        }
      }
    });
    return section.describe("Your own hooks, by event, with Claude Code's contract.") as zod.ZodType<Settings>;
  },
  defaults: {
    list: [] as Handler[],
    /** One list for each policy file that has one. A URL must be in them all. */
    allowedUrls: [] as string[][],
    model: {} as ModelSettings,
    mcpServers: {} as Record<string, McpServer>,
  },
  // A handler is trusted together with the settings that say where it sends things.
  parts(written) {
    const { allowedUrls, model, mcpServers } = written;
    const entries = eventsIn(written).flatMap(([event, list]) =>
      list.map((entry) => {
        const own = entry.hooks ?? [entry];
        const has = (type: HandlerType) => own.some((handler) => handler.type === type);
        const called = Object.entries(mcpServers ?? {}).filter(([name]) => own.some(({ server }) => server === name));
        return {
          [event]: [entry],
          ...(has('http') && { allowedUrls }),
          ...(has('prompt') && { model }),
          ...(called.length > 0 && { mcpServers: Object.fromEntries(called) }),
        };
      }),
    );
    const servers = Object.entries(mcpServers ?? {}).map(([name, server]) => ({ mcpServers: { [name]: server } }));
    return [...entries, ...servers, { allowedUrls }, { model }];
  },
  apply(current, written, trusted) {
    if (!trusted) return current;
    const settings = { model: written.model, mcpServers: written.mcpServers };
    const added = eventsIn(written).flatMap(([event, entries]) =>
      entries.flatMap(({ hooks, ...entry }) =>
        (hooks ?? [{}]).map((handler): Handler => ({ type: 'command', ...entry, ...handler, event, settings })),
      ),
    );
    return {
      list: [...current.list, ...added],
      allowedUrls: written.allowedUrls ? [...current.allowedUrls, written.allowedUrls] : current.allowedUrls,
      model: written.model ?? current.model,
      mcpServers: { ...current.mcpServers, ...written.mcpServers },
    };
  },
});

export interface CheckFile {
  file: string;
  /** In seconds. */
  timeout: number;
  onFailure: 'continue' | 'block';
  /** Set for the team's: its `ask` goes to an approver. */
  asksApprover?: boolean;
}

export const checks = defineSection({
  schema(z) {
    const file = z.string().regex(/\.[cm]?[jt]s$/, 'is the path of a TypeScript or JavaScript file');
    return z
      .array(z.union([file, z.strictObject({ file, timeout: timeout(z), onFailure: onFailure(z) })]))
      .describe('Modules whose default export is a check made with `defineCheck`.');
  },
  defaults: [] as CheckFile[],
  parts: (written) => written.map((entry) => [entry]),
  apply(current, written, trusted) {
    const added = written.map((each): CheckFile => ({
      timeout: 20,
      onFailure: 'continue',
      ...(typeof each === 'string' ? { file: each } : each),
    }));
    return trusted ? [...current, ...added] : current;
  },
});
