import type { Model } from '../../analysis/models/model.ts';
import { modelSchema } from '../../analysis/models/schema.ts';
import { isAtLeast, SEVERITIES, type Severity } from '../../core/finding.ts';
import { defineSection, glob } from '../section.ts';

/** What of a model can only add findings. Conditions are left out because their patterns could take for ever. */
function tightening({ sources = [], sinks = [] }: Model): Model {
  return {
    sources: sources.filter(({ harmless, container, local }) => !harmless && !container && !local),
    sinks: sinks.filter(({ when, unless }) => !when && !unless),
  };
}

export const analysis = defineSection({
  schema: (z) =>
    z.strictObject({
      exclude: z.array(glob(z)).optional().describe('Files in which nothing is reported.'),
      blockAt: z
        .enum(SEVERITIES)
        .optional()
        .describe('The least severity of a new finding that stops a turn or a commit.'),
      models: z
        .record(z.string(), modelSchema(z))
        .optional()
        .describe("By language: the project's own sources, sinks and sanitizers. `javascript` covers TypeScript."),
    }),
  defaults: { exclude: [] as string[], blockAt: 'high' as Severity, models: {} as Record<string, Model[]> },
  apply(current, { exclude = [], blockAt = current.blockAt, models: written = {} }, trusted) {
    const models = { ...current.models };
    for (const [language, model] of Object.entries(written)) {
      models[language] = [...(models[language] ?? []), trusted ? model : tightening(model)];
    }
    const isStricter = !isAtLeast(blockAt, current.blockAt);
    return {
      exclude: trusted ? [...current.exclude, ...exclude] : current.exclude,
      blockAt: trusted || isStricter ? blockAt : current.blockAt,
      models,
    };
  },
});
