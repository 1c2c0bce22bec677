import type { FunctionComponent } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Approval, Identity } from '../team/api.ts';
import { LIVE_MILLISECONDS, savedToken, saveToken, SIGNED, useData } from './api.ts';
import { Activity } from './pages/activity.tsx';
import { Approvals } from './pages/approvals.tsx';
import { Checkpoints } from './pages/checkpoints.tsx';
import { Decision } from './pages/decision.tsx';
import { Findings } from './pages/findings.tsx';
import { Overview } from './pages/overview.tsx';
import { Policy } from './pages/policy.tsx';
import { Run } from './pages/run.tsx';
import { SignIn } from './pages/sign-in.tsx';
import { Tokens } from './pages/tokens.tsx';
import { Empty, Problem } from './parts/basics.tsx';
import { Icon, type IconName } from './parts/icon.tsx';
import { ThemeButton } from './parts/theme.tsx';
import { linkTo, useRoute, type PageProps } from './route.ts';

interface Page {
  title: string;
  View: FunctionComponent<PageProps>;
  /** Pages with one are in the menu. */
  icon?: IconName;
  isFor?: (me: Identity) => boolean;
}

const PAGES = new Map<string, Page>([
  ['', { title: 'Overview', View: Overview, icon: 'chart' }],
  ['activity', { title: 'Activity', View: Activity, icon: 'pulse' }],
  ['approvals', { title: 'Approvals', View: Approvals, icon: 'check' }],
  ['findings', { title: 'Findings', View: Findings, icon: 'search' }],
  ['checkpoints', { title: 'Checkpoints', View: Checkpoints, icon: 'undo', isFor: (me) => me.local }],
  ['policy', { title: 'Policy', View: Policy, icon: 'shield' }],
  ['tokens', { title: 'Tokens', View: Tokens, icon: 'key', isFor: (me) => !me.local && me.role === 'admin' }],
  ['run', { title: 'Run', View: Run }],
  ['decision', { title: 'Decision', View: Decision }],
]);

function Dashboard({ me }: { me: Identity }) {
  const { page: name, query } = useRoute();
  const pages = [...PAGES].filter(([, { isFor }]) => isFor?.(me) ?? true);
  const page = new Map(pages).get(name);
  const waiting = useData<{ approvals: Approval[] }>('v1/approvals?state=pending', LIVE_MILLISECONDS).data?.approvals
    .length;
  const main = useRef<HTMLElement>(null);
  const shown = useRef(name);
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ''}${page?.title ?? 'Not found'} · gatehook`;
  }, [page, waiting]);
  useEffect(() => {
    if (shown.current === name) return;
    shown.current = name;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [name]);

  const section = page?.icon ? name : 'activity';
  return (
    <div class="shell">
      <button class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header class="side">
        <a class="brand" href={linkTo('')}>
          <img src="icon.svg" alt="" width="26" height="26" /> gatehook
        </a>
        <nav aria-label="Pages">
          {pages.map(
            ([path, { title, icon }]) =>
              icon && (
                <a key={path} href={linkTo(path)} aria-current={page && path === section ? 'page' : undefined}>
                  <Icon name={icon} />
                  <span>{title}</span>
                  {path === 'approvals' && Boolean(waiting) && <b class="count">{waiting}</b>}
                </a>
              ),
          )}
        </nav>
        <div class="account">
          <div>
            <strong>{me.name}</strong>
            <small>{me.local ? 'This machine' : me.role}</small>
          </div>
          <ThemeButton />
          <button class="quiet" aria-label="Sign out" title="Sign out" onClick={() => saveToken(null)}>
            <Icon name="leave" />
          </button>
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        {page ? <page.View me={me} query={query} /> : <Empty title="There is no such page" />}
      </main>
    </div>
  );
}

function SignedIn() {
  const [interval, setInterval] = useState<number | undefined>(LIVE_MILLISECONDS);
  const { data: me, error } = useData<Identity>('v1/me', interval);
  useEffect(() => setInterval(me ? undefined : LIVE_MILLISECONDS), [me]);
  return me ? (
    <Dashboard me={me} />
  ) : (
    <main class="centred">
      <Problem text={error} />
    </main>
  );
}

/** `gatehook ui` prints a link with its token in the fragment, which a browser sends nowhere. */
function currentToken(): string | null {
  const given = /^#token=(\w+)$/.exec(location.hash)?.[1];
  if (given) {
    history.replaceState(null, '', linkTo(''));
    saveToken(given);
  }
  return savedToken();
}

export function App() {
  const [token, setToken] = useState(currentToken);
  useEffect(() => {
    const follow = () => setToken(currentToken());
    for (const event of [SIGNED, 'storage', 'hashchange']) addEventListener(event, follow);
  }, []);
  return token ? <SignedIn key={token} /> : <SignIn />;
}
