/** How long one replica may lag behind what another has changed. */
const LAG_MILLISECONDS = 1000;

/** Remembers answers for a moment, so that a busy route does not ask the database on every request. */
export class Briefly<T> {
  private readonly answers = new Map<string, Promise<T>>();
  private since = performance.now();

  constructor(private readonly load: (key: string) => Promise<T>) {}

  get(key = ''): Promise<T> {
    if (performance.now() - this.since > LAG_MILLISECONDS) this.forget();
    let answer = this.answers.get(key);
    if (!answer) this.answers.set(key, (answer = this.load(key)));
    return answer;
  }

  forget(): void {
    this.answers.clear();
    this.since = performance.now();
  }
}
