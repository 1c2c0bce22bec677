import { listSome } from '../core/text.ts';
import type { Check } from '../policy/check.ts';
import { Pins } from '../policy/pins.ts';
import { oncePerSession } from '../state/once.ts';

export const checks: Check[] = [
  {
    name: 'pinned-hooks',
    stage: 'record',
    moments: ['session-start', 'config-change'],
    async run({ event, project, locations }) {
      const pins = new Pins(project, locations);
      if (!pins.coverAgents) return undefined;
      const { agentPinnables, changeIn, removedSince } = await import('./pinning.ts');
      const present = await agentPinnables(project.root, locations);
      const changed = present.filter((item) => changeIn(item, pins));
      const files = new Set(
        [...changed, ...removedSince(pins, present, project.root)].flatMap(({ file }) => file ?? []),
      );
      if (files.size === 0) return undefined;
      const message = `gatehook: what ${listSome([...files])} would run has changed since you trusted it. Run \`gatehook inspect\` to see how, and \`gatehook trust\` to accept it.`;
      return { decision: 'pass', message: oncePerSession(locations, event, message) };
    },
  },
];
