import { Icon } from './icon.tsx';

const THEME_KEY = 'gatehook-theme';

/** Fired when the colours change, for whatever is drawn on a canvas. */
export const THEMED = 'gatehook-themed';

const system = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = () => (system.matches ? 'dark' : 'light');

function applyTheme(): void {
  document.documentElement.dataset['theme'] = localStorage.getItem(THEME_KEY) ?? systemTheme();
  dispatchEvent(new Event(THEMED));
}

/** Switching back to the system's theme means following it again. */
function switchTheme(): void {
  const other = document.documentElement.dataset['theme'] === 'dark' ? 'light' : 'dark';
  if (other === systemTheme()) localStorage.removeItem(THEME_KEY);
  else localStorage.setItem(THEME_KEY, other);
  applyTheme();
}

applyTheme();
system.addEventListener('change', applyTheme);

export const ThemeButton = () => (
  <button class="quiet" aria-label="Switch between light and dark" title="Light or dark" onClick={switchTheme}>
    <Icon name="theme" />
  </button>
);
