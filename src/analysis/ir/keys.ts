/** Hands out the keys of one file's functions and classes. A repeated one gets a number: `f`, `f~2`. */
export function createKeys(): (wanted: string) => string {
  const counts = new Map<string, number>();
  return (wanted) => {
    const count = (counts.get(wanted) ?? 0) + 1;
    counts.set(wanted, count);
    return count === 1 ? wanted : `${wanted}~${count}`;
  };
}
