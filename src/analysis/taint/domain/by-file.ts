/** A map by path and name. Joining the two into one key would cost a copy and a hash at every look-up. */
export class ByFile<T> {
  private readonly files = new Map<string, Map<string, T>>();

  in(path: string): Map<string, T> {
    let names = this.files.get(path);
    if (!names) this.files.set(path, (names = new Map()));
    return names;
  }
}
