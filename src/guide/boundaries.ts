import type { Architecture } from '../policy/sections/architecture.ts';

type Boundary = Architecture['forbid'][number];

export const forbiddenTo = ({ to, packages }: Boundary): string[] => [...to.map(({ name }) => name), ...packages];

export const describeBoundary = (boundary: Boundary): string =>
  `${boundary.from.name} must not import ${forbiddenTo(boundary).join(', ')}`;

export const explainBoundary = (boundary: Boundary): string =>
  `${describeBoundary(boundary)}.${boundary.reason ? ` ${boundary.reason}` : ''}`;
