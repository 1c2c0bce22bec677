/** Stops waiting after `seconds`, with `complaint` as the error. The work itself goes on. */
export async function waitAtMost<T>(seconds: number, work: Promise<T>, complaint: string): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new Error(complaint)), seconds * 1000);
  });
  return Promise.race([work, overdue]).finally(() => clearTimeout(timer));
}
