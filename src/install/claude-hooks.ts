/** Takes a person's own hooks out of a settings file of Claude Code's, in the form that the policy has for them. */
import { isDeepStrictEqual } from 'node:util';
import { isMap, isSeq, parseDocument, stringify } from 'yaml';
import { isClaudes } from '../agents/events.ts';
import { settingIn, valueAt } from '../agents/settings/settings.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { GATE_SECONDS } from '../core/limits.ts';
import { isRecord, listOf } from '../core/text.ts';
import { parsePolicy } from '../policy/parse.ts';
import { scan } from '../secrets/scan.ts';
import { scopeOf } from './hook-command.ts';
import { JsonText } from './json-text.ts';
import { readTheirFile, writeTheirFile } from './their-files.ts';

type Values = Record<string, unknown>;

/** Lists of handlers by event, beside the settings that they need. */
export type Handlers = Record<string, unknown>;

export interface Extraction {
  path: string;
  moved: number;
  /** Why each of the others stays. */
  left: string[];
  /** Takes the hooks that were moved out of the file. */
  save(): void;
}

/** Throws for one that would not work as it does now. `serverFiles` define MCP servers, the strongest first. */
function convert(event: string, matcher: unknown, hook: Values, into: Handlers, serverFiles: string[]): Values {
  if (event.startsWith('Worktree')) throw new Error("it takes the place of Claude Code's own behaviour");
  if (hook['type'] === 'prompt')
    throw new Error("it uses Claude Code's login, and in the policy it would need an API key");
  // Settings files ignore `once`.
  const { type, once: _once, timeout, ...rest } = hook;
  const handler = {
    ...(matcher ? { matcher } : {}),
    ...(type !== 'command' && { type }),
    ...rest,
    ...(timeout !== undefined && {
      timeout: typeof timeout === 'number' ? Math.min(timeout, GATE_SECONDS.most) : timeout,
    }),
  };
  const name = String(hook['server']);
  const server =
    type === 'mcp_tool' ? serverFiles.map((file) => settingIn(file, 'mcpServers', name)).find(isRecord) : undefined;
  if (type === 'mcp_tool' && !server) throw new Error(`its server "${name}" is not defined in .mcp.json`);
  const addition = { [event]: [handler], ...(server && { mcpServers: { [name]: server } }) };
  const text = JSON.stringify({ handlers: addition });
  if (scan(text).length > 0) throw new Error('it holds a secret, which does not belong in a policy');
  parsePolicy(text, 'hook');
  if (server) into['mcpServers'] = { ...(into['mcpServers'] as Values | undefined), [name]: server };
  return handler;
}

export function extractHooks(path: string, into: Handlers, serverFiles: string[]): Extraction {
  const original = readTheirFile(path);
  let json: JsonText;
  try {
    json = new JsonText(original?.trim() ? original : '{}');
  } catch (error) {
    throw new UserError(`${path} is not valid JSON (${messageOf(error)}).`);
  }
  const hooks = json.get(['hooks']);
  const taken: [string, number, number][] = [];
  const left: string[] = [];
  for (const [event, groups] of Object.entries(isRecord(hooks) ? hooks : {})) {
    for (const [index, group] of listOf(groups).entries()) {
      for (const [place, hook] of listOf(valueAt(group, 'hooks')).entries()) {
        if (!isRecord(hook) || scopeOf(hook)) continue;
        try {
          if (json.get(['disableAllHooks']) === true) throw new Error('the file sets disableAllHooks');
          if (!isClaudes(event)) throw new Error('there is no such event');
          const handler = convert(event, valueAt(group, 'matcher'), hook, into, serverFiles);
          into[event] = [...listOf(into[event]), handler];
          taken.push([event, index, place]);
        } catch (error) {
          left.push(`${event}: ${messageOf(error).replace(/^hook:1: handlers\.\w+\.(?:0[.:] ?)?|\.$/g, '')}.`);
        }
      }
    }
  }
  const allowedUrls = json.get(['allowedHttpHookUrls']);
  if (taken.length > 0 && Array.isArray(allowedUrls))
    into['allowedUrls'] = [...listOf(into['allowedUrls']), ...listOf(allowedUrls)];

  function save(): void {
    if (taken.length === 0) return;
    for (const [event, index, place] of taken.toReversed()) {
      json.remove(['hooks', event, index, 'hooks', place]);
      if (json.isEmpty(['hooks', event, index, 'hooks'])) json.remove(['hooks', event, index]);
      if (json.isEmpty(['hooks', event])) json.remove(['hooks', event]);
    }
    if (json.isEmpty(['hooks'])) json.remove(['hooks']);
    if (readTheirFile(path) !== original) throw new UserError(`${path} changed meanwhile. Try again.`);
    writeTheirFile(path, json.text);
  }
  return { path, moved: taken.length, left, save };
}

export const handlersYaml = (handlers: Handlers): string =>
  stringify({ handlers }, { lineWidth: 0, aliasDuplicateObjects: false });

/** The text of a policy with these handlers added. Comments stay, and what it already has is not repeated. */
export function withHandlers(text: string, handlers: Handlers): string {
  const document = parseDocument(text);
  const withLineEnds = (added: string) => (text.includes('\r\n') ? added.replaceAll(/\r?\n/g, '\r\n') : added);
  const isBlock = document.contents === null || (isMap(document.contents) && !document.contents.flow);
  if (isBlock && !document.has('handlers'))
    return text + withLineEnds(`${/[^\n]$/.test(text) ? '\n' : ''}${handlersYaml(handlers)}`);

  if (!isMap(document.get('handlers'))) document.set('handlers', document.createNode({}));
  const present = valueAt(document.toJS(), 'handlers');
  for (const [key, value] of Object.entries(handlers)) {
    const at = ['handlers', key];
    if (!valueAt(present, key)) document.setIn(at, document.createNode(value));
    else if (isRecord(value))
      for (const [name, server] of Object.entries(value)) document.setIn([...at, name], document.createNode(server));
    else {
      if (!isSeq(document.getIn(at))) document.setIn(at, document.createNode(valueAt(present, key)));
      const added = listOf(value).filter(
        (item) => !listOf(valueAt(present, key)).some((each) => isDeepStrictEqual(each, item)),
      );
      for (const item of added) document.addIn(at, document.createNode(item));
    }
  }
  return withLineEnds(document.toString({ lineWidth: 0 }));
}
