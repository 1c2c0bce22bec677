import { defineSection, glob } from '../section.ts';

export interface Guideline {
  text: string;
  paths: string[];
  topics: string[];
}

export interface DependencyServices {
  osv: string;
  depsDev: string;
}

const PUBLIC_SERVICES: DependencyServices = { osv: 'https://api.osv.dev', depsDev: 'https://api.deps.dev' };

export const guide = defineSection({
  schema: (z) => {
    const address = z.url({ protocol: /^https?$/ }).optional();
    const word = z.string().trim().min(1);
    return z.strictObject({
      brief: z.boolean().optional().describe('Whether each session starts with a brief.'),
      reminders: z.array(word.max(300)).optional().describe('One line each, for the brief.'),
      guidelines: z
        .array(
          z.strictObject({
            text: word,
            paths: z
              .union([glob(z), z.array(glob(z))])
              .optional()
              .describe('The files that it is about.'),
            topics: z
              .union([word, z.array(word)])
              .optional()
              .describe('Words under which an agent would ask for it.'),
          }),
        )
        .optional()
        .describe('What the `guidelines` tool answers with.'),
      dependencies: z
        .union([z.literal('off'), z.strictObject({ osv: address, depsDev: address })])
        .optional()
        .describe('Mirrors for the dependency check to ask, or `off`.'),
    });
  },
  defaults: {
    brief: true,
    reminders: [] as string[],
    guidelines: [] as Guideline[],
    dependencies: PUBLIC_SERVICES as DependencyServices | 'off',
  },
  apply(current, { brief = current.brief, reminders = [], guidelines = [], dependencies }, trusted) {
    const before = current.dependencies === 'off' ? PUBLIC_SERVICES : current.dependencies;
    const wanted = typeof dependencies === 'object' ? { ...before, ...dependencies } : dependencies;
    const added = guidelines.map(({ text, paths = [], topics = [] }) => ({
      text,
      paths: [paths].flat(),
      topics: [topics].flat(),
    }));
    return {
      brief,
      reminders: [...current.reminders, ...reminders],
      guidelines: [...current.guidelines, ...added],
      dependencies: wanted && (trusted || wanted === 'off') ? wanted : current.dependencies,
    };
  },
});
