import { defineSection, glob } from '../section.ts';

export interface Layer {
  name: string;
  paths: string[];
}

export interface Architecture {
  layers: Layer[];
  /** Each holds its layers as its own file defined them, so that a later file cannot loosen it by redefining one. */
  forbid: { from: Layer; to: Layer[]; packages: string[]; reason?: string }[];
  cycles: 'allow' | 'forbid';
}

const listOf = (many: string | string[] = []) => [many].flat();

export const architecture = defineSection({
  schema: (z) => {
    const names = z.union([z.string().min(1), z.array(z.string().min(1))]);
    const boundary = z
      .strictObject({
        from: names.describe('The layers that may not import.'),
        to: names.optional().describe('The layers that they may not import.'),
        packages: names.optional().describe('The libraries that they may not import.'),
        reason: z.string().optional().describe('Shown to the agent. Say what to do instead.'),
      })
      .refine(({ to, packages }) => to ?? packages, 'needs `to` or `packages`');
    return z
      .strictObject({
        layers: z
          .record(z.string(), z.union([glob(z), z.array(glob(z)).min(1)]))
          .optional()
          .describe('From a name to its paths.'),
        order: z.array(z.string()).optional().describe('Layers from top to bottom. None may import one above it.'),
        forbid: z.array(boundary).optional(),
        cycles: z.enum(['allow', 'forbid']).optional().describe('Whether files may import each other.'),
      })
      .superRefine(({ layers = {}, order = [], forbid = [] }, context) => {
        const check = (used: string[], path: (string | number)[]) => {
          for (const name of used.filter((each) => !Object.hasOwn(layers, each))) {
            const known = Object.keys(layers).join(', ') || 'none';
            context.addIssue({
              code: 'custom',
              path,
              message: `names the layer "${name}", which is not in layers (${known})`,
            });
          }
        };
        check(order, ['order']);
        for (const [position, { from, to }] of forbid.entries()) {
          check(listOf(from), ['forbid', position, 'from']);
          check(listOf(to), ['forbid', position, 'to']);
        }
      });
  },
  defaults: { layers: [], forbid: [], cycles: 'allow' } as Architecture,
  apply(current, { layers = {}, order = [], forbid = [], cycles }, trusted) {
    const layer = (name: string): Layer => ({ name, paths: listOf(layers[name]) });
    const upward = order
      .slice(1)
      .map((name, above) => ({ from: layer(name), to: order.slice(0, above + 1).map(layer), packages: [] }));
    const listed = forbid.flatMap(({ from, to, packages, reason }) =>
      listOf(from).map((name) => ({
        from: layer(name),
        to: listOf(to).map(layer),
        packages: listOf(packages),
        reason,
      })),
    );
    // A project that describes its layers cares about its structure.
    const wanted = cycles ?? (Object.keys(layers).length > 0 ? 'forbid' : current.cycles);
    return {
      layers: [...current.layers, ...Object.keys(layers).map(layer)],
      forbid: [...current.forbid, ...upward, ...listed],
      cycles: trusted || wanted === 'forbid' ? wanted : current.cycles,
    };
  },
});
