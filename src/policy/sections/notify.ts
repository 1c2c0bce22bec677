import { defineSection } from '../section.ts';

export const OCCASIONS = ['attention', 'finished', 'denial', 'approval', 'gave-up'] as const;
export type Occasion = (typeof OCCASIONS)[number];

const TARGET_TYPES = ['desktop', 'slack', 'pagerduty', 'webhook'] as const;

export interface Target {
  type: (typeof TARGET_TYPES)[number];
  on: Occasion[];
  url?: string;
  /** These name environment variables. */
  urlEnv?: string;
  secretEnv?: string;
  routingKeyEnv?: string;
}

const KEYS: Record<Target['type'], string[]> = {
  desktop: [],
  slack: ['url', 'urlEnv'],
  pagerduty: ['url', 'urlEnv', 'routingKeyEnv'],
  webhook: ['url', 'urlEnv', 'secretEnv'],
};

function problemWith({ type, on: _on, ...rest }: Omit<Target, 'on'> & Partial<Target>): string | undefined {
  const stray = Object.keys(rest).find((key) => !KEYS[type].includes(key));
  if (stray) return `\`${stray}\` does not go with \`type: ${type}\``;
  if (rest.url && rest.urlEnv) return 'has both `url` and `urlEnv`';
  if (type === 'pagerduty') return rest.routingKeyEnv ? undefined : 'needs `routingKeyEnv`';
  if (type !== 'desktop' && !rest.url && !rest.urlEnv) return 'needs `url` or `urlEnv`';
  if (rest.url?.startsWith('https://hooks.slack.com/')) return 'a Slack URL is a secret: name its variable in `urlEnv`';
  return type === 'webhook' && !rest.secretEnv ? 'needs `secretEnv`, the variable with the signing secret' : undefined;
}

export const notify = defineSection({
  schema(z) {
    const variable = (what: string) =>
      z
        .string()
        .regex(/^[A-Z_][A-Z\d_]*$/, 'is the name of an environment variable, not its value')
        .optional()
        .describe(`The environment variable that holds ${what}.`);
    const target = z.strictObject({
      type: z.enum(TARGET_TYPES),
      on: z.array(z.enum(OCCASIONS)).min(1).optional().describe('By default: attention, approval and gave-up.'),
      url: z.url({ protocol: /^https?$/, error: 'is not an http or https URL' }).optional(),
      urlEnv: variable('the URL'),
      secretEnv: variable("the webhook's signing secret"),
      routingKeyEnv: variable("PagerDuty's integration key"),
    });
    const checked = target.superRefine((written, context) => {
      const message = problemWith(written);
      if (message) context.addIssue({ code: 'custom', message });
    });
    return z.array(checked).describe('Where to send word of what the agent does.');
  },
  defaults: [] as Target[],
  parts: (written) => written.map((entry) => [entry]),
  apply(current, written, trusted) {
    const added = written.map((target): Target => ({ on: ['attention', 'approval', 'gave-up'], ...target }));
    return trusted ? [...current, ...added] : current;
  },
});
