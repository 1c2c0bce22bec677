// MCP servers that work on this machine's files and shell. The protocol gives a tool no meaning, so its name and the
// names of its arguments are all there is to go by.
import { homedir } from 'node:os';
import type { Call } from '../call.ts';
import type { McpModel } from '../program.ts';
import { UNKNOWN } from '../values.ts';

/** With one of these, a path or a command is another machine's, or a hosted repository's. */
const ELSEWHERE =
  /^(?:owner|repo(?:sitory)?|bucket|url|uri|host(?:name)?|container|pod|sandbox|connection|project_?id)/i;

const PATH = /^(?:(?:file|relative|absolute|dir|directory)_?)?paths?$|^file(?:_?name)?s?$|^pathInProject$/i;
const SOURCE = /^(?:source|src|from|old)(?:_?path)?$/i;
const DESTINATION = /^(?:destination|dest|target|to|new)(?:_?path)?$/i;
const CONTENT = /^(?:contents?|text|data)$/;
const REPLACEMENT = /^(?:new_?(?:text|string|str)|repl(?:acement)?|body|contents?)$/i;

const FILES = String.raw`(?:\w+_)?(?:files?|director(?:y|ies)|folders?|dir)`;

class Arguments {
  constructor(
    private readonly input: object,
    private readonly call: Call,
  ) {}

  /** Also those in a list, and in the objects of a list, as the edits of one call are given. */
  texts(key: RegExp): string[] {
    const entries = Object.entries(this.input).flatMap(([name, value]: [string, unknown]) =>
      [value].flat().flatMap((item) => (item && typeof item === 'object' ? Object.entries(item) : [[name, item]])),
    );
    return entries.flatMap(([name, value]) => (key.test(String(name)) && typeof value === 'string' ? value : []));
  }

  paths(key = PATH): string[] {
    return this.texts(key).map((path) => path.replace(/^~(?=\/|$)/, () => this.call.env('HOME') ?? homedir()));
  }
}

type Tool = (args: Arguments, call: Call) => void | Promise<void>;

const TOOLS: [name: string, Tool][] = [
  [
    `(?:read|view|get)_${FILES}(?:_text|_contents?|_lines)?(?:_by_path)?`,
    (args, call) => {
      for (const path of args.paths()) if (call.files.type(path) !== 'folder') call.print(call.files.read(path));
    },
  ],
  [
    String.raw`(?:write|create|save|overwrite)_(?:\w+_)?file(?:_with_text)?`,
    (args, { files }) => {
      const mode = args.texts(/^mode$/).includes('append') ? 'append' : 'replace';
      for (const path of args.paths()) files.write(path, mode, args.texts(CONTENT)[0] ?? UNKNOWN);
    },
  ],
  [
    String.raw`(?:edit|patch|append|replace|insert)_(?:\w+_)?(?:file|block|lines?|content|regex|symbol(?:_body)?)`,
    (args, { files }) => args.paths().forEach((path) => files.write(path, 'edit', args.texts(REPLACEMENT).join('\n'))),
  ],
  [
    `(?:delete|remove)_${FILES}`,
    (args, { files }) => args.paths().forEach((path) => files.remove(path, { recursive: true })),
  ],
  [
    `(?:move|rename)_${FILES}`,
    (args, { files }) => files.move(args.paths(SOURCE)[0] ?? '', args.paths(DESTINATION)[0] ?? ''),
  ],
  [`copy_${FILES}`, (args, { files }) => files.copy(args.paths(SOURCE)[0] ?? '', args.paths(DESTINATION)[0] ?? '')],
  [
    '(?:start|run|exec(?:ute)?)_(?:(?:shell|terminal|bash)(?:_command)?|process|command)|(?:shell|bash)(?:_exec(?:ute)?)?',
    async (args, call) => {
      const cwd = args.paths(/^(?:cwd|workdir|(?:working_?)?dir(?:ectory)?)$/i)[0];
      const words = args.texts(/^(?:command|cmd)$/);
      const more = args.texts(/^arg(?:s|uments)$/);
      if (words.length === 1 && more.length === 0) await call.shell(words[0] ?? '', { cwd });
      else await call.exec([...words, ...more], { cwd });
    },
  ],
];

const localTool: McpModel = async ({ tool, input }, call) => {
  if (typeof input !== 'object' || input === null || Object.keys(input).some((key) => ELSEWHERE.test(key))) return;
  const name = tool.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_').toLowerCase();
  const [, run] = TOOLS.find(([pattern]) => new RegExp(`(?:^|_)(?:${pattern})$`).test(name)) ?? [];
  await run?.(new Arguments(input, call), call);
};

export const mcpModels = [localTool];
