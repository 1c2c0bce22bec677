import { join } from 'node:path';
import { mapStrings } from '../core/strings.ts';
import { digest, isRecord } from '../core/text.ts';
import type { Verdict } from '../core/verdict.ts';
import type { CheckContext } from '../policy/check.ts';
import { readText } from '../state/files.ts';
import { sessionFolder } from '../state/folders.ts';
import { Stored } from '../state/stored.ts';
import { realPath } from '../workspace/project.ts';

/** By settings file, the registrations of gatehook that it held when the session began. Each is a digest. */
const snapshotOf = ({ locations, event }: CheckContext, version = 2) =>
  new Stored<Record<string, string[]>>(join(sessionFolder(locations, event), 'hooks.json'), version);

/** Version 1 spelled them out. */
const readSnapshot = (context: CheckContext) =>
  snapshotOf(context).read() ?? mapStrings(snapshotOf(context, 1).read(), digest);

function settingsFiles({ locations, event, project }: CheckContext): string[] {
  const user = event.env['CLAUDE_CONFIG_DIR'] ?? join(locations.home, '.claude');
  const own = join(event.env['CLAUDE_PROJECT_DIR'] ?? project.root, '.claude');
  return [join(user, 'settings.json'), join(own, 'settings.json'), join(own, 'settings.local.json')].map(realPath);
}

function readSettings(file: string): Record<string, unknown> {
  try {
    const settings: unknown = JSON.parse(readText(file) ?? '{}');
    return isRecord(settings) ? settings : {};
  } catch {
    return {};
  }
}

function registrations(file: string): string[] {
  const { hooks } = readSettings(file);
  const listOf = (value: unknown) => (Array.isArray(value) ? value.filter(isRecord) : []);
  return Object.entries(isRecord(hooks) ? hooks : {})
    .flatMap(([name, groups]) =>
      listOf(groups).flatMap((group) =>
        listOf(group['hooks']).map((hook) => ({ name, matcher: group['matcher'], hook })),
      ),
    )
    .filter(({ hook }) => JSON.stringify(hook).includes('gatehook'))
    .map(({ name, matcher, hook }) =>
      digest(JSON.stringify([name, matcher, hook['command'], hook['args'], hook['if'], hook['async']])),
    );
}

export function noteHooks(context: CheckContext): undefined {
  if (context.event.agent !== 'claude') return;
  snapshotOf(context).write(
    Object.fromEntries(settingsFiles(context).map((file) => [digest(file), registrations(file)])),
  );
}

/** Claude Code reloads its settings as they change, whatever changed them. This keeps the hooks on until it restarts. */
export function judgeConfigChange(context: CheckContext): Verdict | undefined {
  const present = new Set(settingsFiles(context).flatMap(registrations));
  const before = readSnapshot(context);
  const dropsHooks = (file: string) =>
    before
      ? before[digest(realPath(file))]?.some((each) => !present.has(each))
      : present.size === 0 && file.endsWith('.json');
  const file = context.event.files?.find((each) => dropsHooks(each) || readSettings(each)['disableAllHooks'] === true);
  if (file === undefined) return undefined;
  return {
    decision: 'deny',
    rule: 'self-protection',
    reason: `The change to ${file} would switch gatehook's hooks off, so this session does not take it up.`,
    instead:
      'If a person meant it, it takes effect when they restart the agent. If not, `gatehook doctor` shows what to mend.',
  };
}
