import type { Secret } from '../secret.ts';

const REACH = 600;

/** Firebase's own settings for a web, Android or iOS app: the name before the key, and what stands beside it. */
const FIREBASE_SETTINGS: [name: RegExp, beside: RegExp][] = [
  [/\bapi_?key\b[^\n]{0,60}$/i, /auth_?domain|messaging_?sender_?id|firebaseapp\.com|app_?id\W{1,6}1:\d+:/i],
  [/"current_key" ?: ?"$/, /current_key/],
  [/<key>API_KEY<\/key>\s*<string>$/, /GOOGLE_APP_ID|GCM_SENDER_ID/],
];
const BROWSER_URL = /(?:maps\.googleapis\.com\/maps\/api\/js|google\.com\/maps\/embed\/v1\/\w+)\?[^\s"']*$/;

export const isFirebaseKeyName = (name: string): boolean => /firebase\w{0,12}?api_?key\W{0,8}$/i.test(name);

/** A Google API key may open a paid API, or only name the app in a page that anyone can load. */
export function isForBrowsers({ value, start, end }: Secret, text: string): boolean {
  if (!value.startsWith('AIza')) return false;
  const before = text.slice(Math.max(0, start - REACH), start);
  if (isFirebaseKeyName(before) || BROWSER_URL.test(before)) return true;
  const object = `${before.split(/[{}]/).at(-1)}${text.slice(end, end + REACH).split(/[{}]/)[0]}`;
  return FIREBASE_SETTINGS.some(([name, beside]) => name.test(before) && beside.test(object));
}
