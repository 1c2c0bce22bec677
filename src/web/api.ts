import { useCallback, useEffect, useState } from 'preact/hooks';

const TOKEN_KEY = 'gatehook-token';

/** Fired when the token changes, or the server stops taking it. */
export const SIGNED = 'gatehook-signed';
/** Fired when the person has changed something, so that whatever shows it is read again. */
const CHANGED = 'gatehook-changed';

/** A header rather than a cookie, so that no other site can make a request in the person's name. */
export const savedToken = (): string | null => localStorage.getItem(TOKEN_KEY);

export function saveToken(token: string | null): void {
  if (token === null) localStorage.removeItem(TOKEN_KEY);
  else localStorage.setItem(TOKEN_KEY, token);
  dispatchEvent(new Event(SIGNED));
}

const sentence = (text: string) => (/^\S+:/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));

/** Paths are relative, so the dashboard also works under a proxy's prefix. */
export async function send(method: string, path: string, body?: unknown, token = savedToken()): Promise<Response> {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body), cache: 'no-store' }).catch(() => {
    throw new Error('The server cannot be reached.');
  });
  if (response.ok) return response;
  if (response.status === 401 && token === savedToken()) saveToken(null);
  const { error } = (await response.json().catch(() => ({}))) as { error?: string };
  throw new Error(sentence(error ?? `the server answered ${response.status}.`));
}

export const ask = async <T>(method: string, path: string, body?: unknown): Promise<T> =>
  (await send(method, path, body)).json() as Promise<T>;

export const change = <T>(method: string, path: string, body?: unknown): Promise<T> =>
  ask<T>(method, path, body).finally(() => dispatchEvent(new Event(CHANGED)));

export const withQuery = (path: string, query: Record<string, string | undefined>): string => {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
};

export interface Loaded<T> {
  data?: T;
  error?: string;
}

export const LIVE_MILLISECONDS = 2000;

/** Reads a route, and again at an interval while the page is in view. What was read stays through a failure. */
export function useData<T>(path: string, interval?: number): Loaded<T> {
  const [state, setState] = useState<Loaded<T> & { path?: string }>({});
  useEffect(() => {
    let timer: number | undefined;
    let turn = 0;
    async function read(): Promise<void> {
      const own = ++turn;
      clearTimeout(timer);
      const result: Loaded<T> = await ask<T>('GET', path).then(
        (data) => ({ data }),
        (error: Error) => ({ error: error.message }),
      );
      if (own !== turn) return;
      setState((old) => ({ path, data: old.path === path ? old.data : undefined, ...result }));
      if (interval) timer = window.setTimeout(readIfSeen, interval);
    }
    const readIfSeen = () => void (document.hidden || read());
    void read();
    addEventListener(CHANGED, readIfSeen);
    document.addEventListener('visibilitychange', readIfSeen);
    return () => {
      turn++;
      clearTimeout(timer);
      removeEventListener(CHANGED, readIfSeen);
      document.removeEventListener('visibilitychange', readIfSeen);
    };
  }, [path, interval]);
  return state.path === path ? state : {};
}

/** Runs what a button starts, and keeps its failure for showing. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  const run = useCallback((work: () => Promise<unknown>) => {
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error: Error) => setState({ busy: false, error: error.message }),
    );
  }, []);
  return { ...state, run };
}
