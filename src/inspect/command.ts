/** What the text of a hook's command says, whichever way its conditions would go. */
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { forEachChild, parse, type Command, type SyntaxNode, type Word, type WordPart } from 'unbash';
import type { Environment } from '../core/event.ts';
import { readText } from '../state/files.ts';

const MOST = { characters: 1024 * 1024, scripts: 50, depth: 200 };

const INTERPRETER =
  /^(?:(?:ba|z|da)?sh|source|\.|python[\d.]*|node|tsx|ts-node|deno|bun|ruby|perl|php|pwsh|powershell)$/;
const WRAPPER = /^(?:exec|env|command|nohup|time|timeout|uvx?|npx|bunx|pnpm|poetry|pipenv)$/;
const SCRIPT_NAME = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|ps1)$/;

export interface Script {
  path: string;
  /** As the command spells it. */
  written: string;
  isRelative: boolean;
  /** It is started by its own name, not by an interpreter. */
  isDirect: boolean;
}

export interface Reading {
  /** Those that the command itself names. */
  scripts: Script[];
  /** Its words, as written. */
  words: Word[];
  /** Each pipeline and each lone command, as written. */
  statements: string[];
  changesFolder: boolean;
  /** It is nested too deeply to have been read whole. */
  isCutShort?: boolean;
}

/** The variables by which agents tell a hook where it is. */
export function placeVariables(base: string, home: string): Environment {
  const names = [
    'CLAUDE_PROJECT_DIR',
    'GEMINI_PROJECT_DIR',
    'CURSOR_PROJECT_DIR',
    'CLAUDE_PLUGIN_ROOT',
    'CURSOR_PLUGIN_ROOT',
    'PLUGIN_ROOT',
    'extensionPath',
    'workspacePath',
    'workspaceFolder',
    'PWD',
  ];
  return { ...Object.fromEntries(names.map((name) => [name, base])), HOME: home };
}

function valueOfPart(part: WordPart, env: Environment): string | undefined {
  if (part.type === 'Literal' || part.type === 'SingleQuoted') return part.value;
  if (part.type === 'DoubleQuoted') return valueOfParts(part.parts, env);
  if (/^(?:\$\(|`)\s*git rev-parse --show-toplevel\b/.test(part.text)) return env['PWD'];
  if (/^\$\((?:cd "\$\()?dirname (?:-- )?"?\$\{?(?:0|BASH_SOURCE)/.test(part.text) && !part.text.includes('..'))
    return env['SCRIPT_DIR'];
  const name = /^\$\{?(\w+)(?::?[-?][^}]*)?\}?$/.exec(part.text)?.[1];
  return name !== undefined && Object.hasOwn(env, name) ? env[name] : undefined;
}

function valueOfParts(parts: readonly WordPart[], env: Environment): string | undefined {
  const values = parts.map((part) => valueOfPart(part, env));
  return values.includes(undefined) ? undefined : values.join('');
}

function valueOf(word: Word, env: Environment): string | undefined {
  const value = word.parts ? valueOfParts(word.parts, env) : word.value;
  return word.text.startsWith('~/') ? value?.replace('~', () => env['HOME'] ?? '') : value;
}

function scriptsOf({ name, args }: Command, env: Environment): Script[] {
  const words = [name, ...args].filter((word): word is Word => word?.type === 'Word');
  const values = words.map((word) => valueOf(word, env));
  const scriptAt = (index: number, isDirect: boolean): Script[] => {
    const value = values[index];
    if (value === undefined) return [];
    return [
      {
        path: resolve(env['PWD'] ?? '.', value),
        written: words[index]?.text ?? '',
        isRelative: !isAbsolute(value),
        isDirect,
      },
    ];
  };
  const program = basename(values[0] ?? '');
  if (!INTERPRETER.test(program) && !WRAPPER.test(program)) return values[0]?.includes('/') ? scriptAt(0, true) : [];
  for (let index = 1, runner = program; index < values.length; index++) {
    const value = values[index] ?? '';
    if (/^-[a-z]*c$/.test(value) && runner.endsWith('sh')) return readCommand(values[index + 1] ?? '', env).scripts;
    if (/^(?:-[cemp]|--eval|--test)$/.test(value)) break;
    if (INTERPRETER.test(basename(value))) runner = basename(value);
    else if (SCRIPT_NAME.test(value)) return scriptAt(index, /^(?:exec|env|command|nohup|time|timeout)$/.test(runner));
    else if (/^[./]/.test(value) && !/(?:^|\/)\.env/.test(value))
      return scriptAt(index, !INTERPRETER.test(runner) && runner !== 'uv');
    else if (!/^(?:-.*|\w+=.*|[\d.]+[sm]?|run|exec)$/.test(value)) break;
  }
  return [];
}

export function readCommand(command: string, env: Environment): Reading {
  const text = command.slice(0, MOST.characters).replaceAll('${/}', '/');
  const reading: Reading = { scripts: [], words: [], statements: [], changesFolder: false };
  const known = { ...env };
  const visit = (node: SyntaxNode, isInPipeline: boolean, depth: number): void => {
    reading.isCutShort ||= depth > MOST.depth;
    if (reading.isCutShort) return;
    if (node.type === 'Word') reading.words.push(node);
    if (node.type === 'Assignment' && node.value.type === 'Word') known[node.name] = valueOf(node.value, known);
    if (node.type === 'Pipeline' || (node.type === 'Command' && !isInPipeline))
      reading.statements.push(text.slice(node.pos, node.end));
    if (node.type === 'Command') {
      reading.scripts.push(
        ...scriptsOf(node, known).filter(({ isRelative }) => !isRelative || known['PWD'] !== undefined),
      );
      if (node.name?.value === 'cd') {
        const [target] = node.args;
        const folder = target?.type === 'Word' ? valueOf(target, known) : undefined;
        known['PWD'] = folder && resolve(known['PWD'] ?? '/', folder);
        reading.changesFolder = true;
      }
    }
    forEachChild(node, (child) => visit(child, node.type === 'Pipeline', depth + 1));
  };
  visit(parse(text), false, 0);
  return {
    ...reading,
    scripts: [...new Map(reading.scripts.map((script) => [script.path, script])).values()],
    statements: [...new Set(reading.statements)],
  };
}

/** Empty for what is missing, is no plain file or is too large to be a script. */
export function scriptText(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MOST.characters ? (readText(path) ?? '') : '';
  } catch {
    return '';
  }
}

export const isShellScript = (path: string, text: string): boolean =>
  /\.(?:ba|z)?sh$/.test(path) || /^#!.*\b(?:ba|z|da)?sh\b/.test(text);

/** The neighbours that a script in JavaScript or Python imports. */
function importsOf(path: string, text: string): string[] {
  const candidates = path.endsWith('.py')
    ? [...text.matchAll(/^[ \t]*(?:from|import)[ \t]+\.?([\w.]+)/gm)].map(
        ([, name = '']) => `${name.replaceAll('.', '/')}.py`,
      )
    : [...text.matchAll(/\b(?:from|import|require)[ (]{0,3}['"](\.{1,2}\/[^'"\n]{1,200})['"]/g)].flatMap(
        ([, name = '']) => [name, `${name}.js`, `${name}.ts`, name.replace(/js$/, 'ts')],
      );
  return candidates
    .map((name) => resolve(dirname(path), name))
    .filter((file) => existsSync(file) && SCRIPT_NAME.test(file));
}

/** The texts of these scripts, and of those that they run or import in turn, by path. */
export function withTheirScripts(paths: string[], env: Environment): Map<string, string> {
  const found = new Map<string, string>();
  const pending = new Set(paths);
  for (const path of pending) {
    if (found.size === MOST.scripts) break;
    const text = scriptText(path);
    found.set(path, text);
    const named = isShellScript(path, text)
      ? readCommand(text, { ...env, SCRIPT_DIR: dirname(path) }).scripts.map((script) => script.path)
      : importsOf(path, text);
    for (const each of named) pending.add(each);
  }
  return found;
}
