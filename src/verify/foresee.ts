import { backgroundAnalyzer, isIdle } from '../analysis/background.ts';
import { analysisSettings, indexFolder } from '../analysis/settings.ts';
import type { Action } from '../core/event.ts';
import type { CheckContext } from '../policy/check.ts';
import { readText } from '../state/files.ts';
import { isWithin, slashed } from '../workspace/paths.ts';
import { realPath } from '../workspace/project.ts';
import { isSource } from './sources.ts';

function contentAfter(action: Action & { kind: 'write' | 'edit' }): string | undefined {
  if (action.kind === 'write') return action.content;
  return action.replacements.reduce(
    (text, { from, to }) => (from && text?.split(from).length === 2 ? text.replace(from, () => to) : undefined),
    readText(action.path),
  );
}

/**
 * Starts on what an edit will leave while the agent is still making it. The index is keyed by content, so the analysis
 * afterwards finds the work done, and a wrong guess changes no answer.
 */
export function foreseeEdit({ event, project: { root }, locations, policy }: CheckContext): void {
  const options = { root, folder: indexFolder(locations, root) };
  if (!isIdle(options)) return;
  const overlay: Record<string, string> = {};
  for (const action of event.actions) {
    if (action.kind !== 'write' && action.kind !== 'edit') continue;
    const file = realPath(action.path);
    const content = isWithin(file, root) && isSource(slashed(root, file)) ? contentAfter(action) : undefined;
    if (content !== undefined) overlay[slashed(root, file)] = content;
  }
  const paths = Object.keys(overlay);
  if (paths.length === 0) return;
  const request = {
    settings: analysisSettings(policy, event.env),
    paths,
    overlay,
    depth: 'standard',
    patience: 0,
  } as const;
  backgroundAnalyzer(options)
    .analyze(request)
    .catch(() => {});
}
