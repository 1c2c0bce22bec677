const PATHS = {
  chart: 'M4 20h16M7 16v-5M12 16V5M17 16V9',
  pulse: 'M3 12h4l3-7 4 14 3-7h4',
  check: 'M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M8.5 12l2.5 2.5 4.5-5',
  search: 'M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0M15.5 15.5 20 20',
  shield: 'M12 3 5 6v6c0 4 3 7.5 7 9 4-1.5 7-5 7-9V6z',
  key: 'M12 15.5a4 4 0 1 1-8 0 4 4 0 0 1 8 0M11 12.5 19 4.5M16 7.5l3 3',
  undo: 'M8 5 4 9l4 4M4 9h10.5a5 5 0 0 1 0 10H10',
  leave: 'M10 5H5v14h5M15 8l4 4-4 4M19 12H10',
  theme: 'M20 12a8 8 0 1 1-16 0 8 8 0 0 1 16 0M12 4v16M12 8.5h5M12 12h8M12 15.5h5',
  close: 'M7 7l10 10M17 7 7 17',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
