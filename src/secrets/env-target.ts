import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Environment } from '../core/event.ts';
import { isSymlink } from '../state/files.ts';
import { type GitOptions, runGit } from '../workspace/git.ts';
import { type Project, realPath } from '../workspace/project.ts';
import { isIgnored, pathInside } from './files.ts';
import { encodingOf } from './text.ts';

const refusal = (cause: string) => new UserError(`${cause} Nothing was changed.`);

/** `.env`, or `.env.local` where that is committed. */
export async function chooseEnvFile({ root, git }: Project, env: Environment): Promise<string> {
  for (const name of ['.env', '.env.local']) {
    if (!git || (await runGit(['ls-files', '--error-unmatch', name], { cwd: root, env })).status !== 0) return name;
  }
  throw new UserError('.env and .env.local are both committed, so there is no safe place for a secret.');
}

/** What a file holds, if it exists. Refuses one that lines of UTF-8 would corrupt. */
function readAppendable(path: string): Buffer | undefined {
  if (!existsSync(path)) return undefined;
  const bytes = readFileSync(path);
  if (encodingOf(bytes) === 'utf-8' && !bytes.includes(0)) return bytes;
  const kind = encodingOf(bytes) === 'utf-8' ? 'not text' : 'UTF-16';
  throw refusal(`${basename(path)} is ${kind}, so it cannot be added to. Save it as UTF-8.`);
}

const onNewLine = (before: Buffer | undefined, lines: string) =>
  !before?.length || before.at(-1) === 0x0a ? lines : `\n${lines}`;

async function haveIgnored(name: string, options: GitOptions): Promise<void> {
  if (await isIgnored(name, options)) return;
  const path = join(options.cwd, '.gitignore');
  if (isSymlink(path))
    throw refusal(`.gitignore is a link, which git does not follow, so ${name} would not be ignored.`);
  const before = readAppendable(path);
  appendFileSync(path, onNewLine(before, `/${name}\n`));
  if (await isIgnored(name, options)) return;
  if (before) writeFileSync(path, before);
  else rmSync(path);
  throw refusal(`git does not ignore ${name} even when .gitignore names it. See \`git check-ignore -v ${name}\`.`);
}

/** Adds `lines` to the env file, once git is sure to ignore it. */
export async function addToEnvFile(
  name: string,
  lines: string,
  { root, git }: Project,
  env: Environment,
): Promise<void> {
  const path = join(root, name);
  const before = lines ? readAppendable(path) : undefined;
  if (git) {
    const options = { cwd: root, env };
    if (isSymlink(path) && !existsSync(path)) throw refusal(`${name} is a link to a file that does not exist.`);
    const target = isSymlink(path) ? pathInside(root, realPath(path)) : undefined;
    if (target !== undefined && !(await isIgnored(target, options)))
      throw refusal(`${name} is a link to ${target}, which git does not ignore.`);
    await haveIgnored(name, options);
  }
  if (lines) appendFileSync(path, onNewLine(before, lines), { mode: 0o600 });
}
