import { useEffect, useState } from 'preact/hooks';
import type { Identity } from '../team/api.ts';
import { withQuery } from './api.ts';

export type Query = Record<string, string | undefined>;

export interface PageProps {
  me: Identity;
  query: Query;
}

/** Routes live in the fragment, so the server has one page to serve and a proxy nothing to rewrite. */
export const linkTo = (page: string, query: Query = {}): string => `#/${withQuery(page, query)}`;

function currentRoute(): { page: string; query: Query } {
  const [, page = '', search] = /^#\/([^?]*)\??(.*)/.exec(location.hash) ?? [];
  return { page, query: Object.fromEntries(new URLSearchParams(search)) };
}

export function useRoute() {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
