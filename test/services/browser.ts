import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

const OFFLINE = ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];

export const launchChromium = () =>
  chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
    args: OFFLINE,
  });

/** Opens a page, and fails the test if a script throws or the page's security policy has to step in. */
export async function openPage(browser, url, secret?) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 860 },
    locale: 'en-GB',
    timezoneId: 'UTC',
  });
  const page = await context.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && errors.push(message.text()));
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  await page.goto(url);
  if (secret) {
    await page.getByLabel('Token').fill(secret);
    await page.keyboard.press('Enter');
    await page.getByRole('navigation').waitFor();
  }
  return page;
}

/** Checks that the page fits a desktop and a phone, in light and in dark. With SCREENSHOTS set, saves each there. */
export async function checkLooks(page, name) {
  for (const [device, width, height] of [
    ['phone', 375, 760],
    ['desktop', 1280, 860],
  ]) {
    await page.setViewportSize({ width, height });
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
      expect(await page.evaluate('document.documentElement.scrollWidth'), `${name} on a ${device}`).toBeLessThanOrEqual(
        width,
      );
      const folder = process.env.SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `${name}-${device}-${colorScheme}.png`) });
    }
  }
}
