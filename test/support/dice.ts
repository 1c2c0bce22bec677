import { createHash } from 'node:crypto';

/** Seeded choices, for trials that are not run through fast-check. */
export function seededDice(seed) {
  let state = createHash('sha1').update(String(seed)).digest().readUInt32LE() || 1;
  function below(limit) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % limit;
  }
  return { below, pick: (choices) => choices[below(choices.length)] };
}
