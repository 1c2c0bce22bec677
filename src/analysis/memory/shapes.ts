const shapes = new WeakMap<object, string>();

/** A 64-bit hash of plain data, such as lowered code, that stays the same when the code only moves. */
export function shapeOf(whole: unknown, withBodies = true): string {
  if (typeof whole !== 'object' || whole === null) return String(whole);
  const known = shapes.get(whole);
  if (known !== undefined) return known;
  let [first, second] = [1, 2];
  const add = (code: number) => {
    first = Math.imul(first ^ code, 0x01000193);
    second = Math.imul(second + code, 0x5bd1e995) ^ (second >>> 13);
  };
  function visit(value: unknown): void {
    if (value === undefined) add(-5);
    else if (typeof value !== 'object' || value === null) {
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      for (let at = 0; at < text.length; at++) add(text.charCodeAt(at));
      add(typeof value === 'string' ? -1 : -2);
    } else if (Array.isArray(value)) {
      for (const item of value) visit(item);
      add(-3);
    } else {
      for (const key in value) {
        if (key === 'start' || key === 'end' || (key === 'body' && !withBodies)) continue;
        add(key.length + 32 * key.charCodeAt(0));
        visit((value as Record<string, unknown>)[key]);
      }
      add(-4);
    }
  }
  visit(whole);
  const shape = `${first} ${second}`;
  shapes.set(whole, shape);
  return shape;
}
