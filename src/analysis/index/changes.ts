/** Which files have changed and when, so that a table about all files need not look at each to stay right. */
export class Changes {
  /** Goes up with every change. */
  mark = 0;
  private readonly marks = new Map<string, number>();

  note(path: string): void {
    this.marks.set(path, ++this.mark);
  }

  since(mark: number): string[] {
    const paths: string[] = [];
    if (mark < this.mark) for (const [path, changed] of this.marks) if (changed > mark) paths.push(path);
    return paths;
  }
}
