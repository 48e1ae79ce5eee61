import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { EXAMPLE_THREADS } from '@threadwise/contracts';
import { readJson } from '@threadwise/tables';
import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/scratch-folder.ts';
import type { Simulation } from '../support/simulated-inputs.ts';
import { simulateReport } from '../support/simulated-report.ts';

const executablePath =
  process.env.THREADWISE_CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

const skipped = executablePath === undefined && !process.env.CI;
if (skipped)
  console.warn('The report is not tested in a browser: install Chromium, or set THREADWISE_CHROMIUM.');

const PLAIN: Simulation = {
  systems: [
    { name: 'pair', input: 'pair', accuracy: 0.7, curve: 'pair' },
    { name: 'pair at 20%', input: 'pair', accuracy: 0.6, curve: 'pair', trainShare: 0.2 },
    { name: 'tc+u', input: 'tc+u', accuracy: 0.85 },
  ],
};

describe.skipIf(skipped)('the report in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    if (executablePath === undefined)
      throw new Error('CI needs Chromium on PATH, or in THREADWISE_CHROMIUM.');
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  });
  afterAll(() => browser.close());

  /** `incidents` gathers console messages, errors, and requests for anything but the page itself. */
  async function open(simulation: Simulation, options: BrowserContextOptions = {}) {
    const made = await simulateReport(scratchFolder(), simulation);
    const url = pathToFileURL(join(made.out, 'index.html')).href;
    const page = await browser.newPage({ offline: true, ...options });
    onTestFinished(() => page.close());
    const incidents: string[] = [];
    page.on('console', (message) => incidents.push(message.text()));
    page.on('pageerror', (error) => incidents.push(error.message));
    page.on('request', (request) => request.url() !== url && incidents.push(request.url()));
    await page.goto(url);
    const { examples } = await readJson(made.inputs.examples, EXAMPLE_THREADS);
    return { ...made, page, incidents, examples };
  }

  test('a reader filters the examples and steps through them', async () => {
    const { page, incidents, examples } = await open(PLAIN);
    const shown = page.locator('.example:visible');
    const state = async () => [
      await page.locator('output').innerText(),
      ...(await shown.locator('dd.searched').allInnerTexts()),
    ];
    const press = (name: string) => page.getByRole('button', { name }).click();

    expect(await state()).toEqual([`1 of ${examples.length}`, examples[0]!.id]);
    await press('Next');
    expect(await state()).toEqual([`2 of ${examples.length}`, examples[1]!.id]);
    await press('Previous');
    await press('Previous');
    expect(await state()).toEqual([`${examples.length} of ${examples.length}`, examples.at(-1)!.id]);

    await page.locator('select[name=effect]').selectOption({ label: 'broke it' });
    await page.locator('select[name=truth]').selectOption({ label: 'support' });
    const broken = examples.filter(({ effect, truth }) => effect === 'broken' && truth === 'support');
    expect(await state()).toEqual([`1 of ${broken.length}`, broken[0]!.id]);
    expect(await shown.locator('dd.correct, dd.wrong').allInnerTexts()).toEqual(['✓ support', '✗ counter']);

    const longest = broken.reduce((a, b) => (b.claims.length > a.claims.length ? b : a));
    await page.getByRole('searchbox').fill(longest.claims.at(-1)!.text!.toUpperCase());
    expect(await state()).toEqual(['1 of 1', longest.id]);
    expect(await shown.locator('.user').allInnerTexts()).toEqual(
      longest.claims.map(({ localId }) => String(localId)),
    );
    expect(await shown.locator('.network circle').count()).toBe(longest.users);
    expect(await shown.locator('.network path').count()).toBe(longest.network.length);

    await page.getByRole('searchbox').fill('trams');
    expect(await state()).toEqual(['No thread matches']);
    await page.getByRole('searchbox').fill('');
    expect(await state()).toEqual([`1 of ${broken.length}`, broken[0]!.id]);
    expect(incidents).toEqual([]);
  });

  test('every chart is drawn and nothing sticks out, on a desk and on a phone', async () => {
    const { page, incidents, out } = await open(PLAIN);
    for (const summary of await page.locator('summary').all()) await summary.click();
    for (const width of [1280, 390]) {
      await page.setViewportSize({ width, height: 800 });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      const boxes = await page
        .locator('.chart > svg')
        .evaluateAll((svgs) => svgs.map((svg) => svg.clientWidth));
      expect(boxes).toHaveLength(readdirSync(join(out, 'charts')).length);
      expect(Math.min(...boxes)).toBeGreaterThan(290);
    }
    expect(incidents).toEqual([]);
  });

  test('a reader goes from the mean to a subset and back', async () => {
    const subsets = ['../<b>pair', 'other'].map((name) => ({ name, inMean: true }));
    const { page } = await open({ systems: PLAIN.systems.slice(-1), subsets, replies: false });
    await page.getByRole('link', { name: '../<b>pair' }).click();
    expect(await page.locator('h1').innerText()).toBe('Which system is best? (../<b>pair)');
    await page.getByRole('link', { name: 'All subsets' }).click();
    expect(await page.locator('#table-subsets th[scope=col]').allInnerTexts()).toEqual([
      'System',
      '../<b>pair',
      'other',
      'Mean',
    ]);
  });

  test('without scripts, every example is listed', async () => {
    const { page, examples } = await open(PLAIN, { javaScriptEnabled: false });
    expect(await page.locator('.example:visible').count()).toBe(examples.length);
    expect(await page.locator('.controls').isVisible()).toBe(false);
  });

  test('markup in texts, labels, names and ids is shown as it was written', async () => {
    const tag = '</script></title><script>console.log(1)</script><img src=x>"\'=1+1 %&amp;_|\\ ';
    const labels = ['<b>\u001b', '__proto__', `${tag}label`];
    const { page, incidents, examples, out } = await open({
      tag,
      labels,
      report: { title: `${tag}title` },
      systems: PLAIN.systems.map((system) => ({
        ...system,
        name: tag + system.name,
        curve: system.curve && tag,
      })),
    });
    expect(await page.title()).toBe(`${tag}title (synthetic data)`);
    expect(await page.locator('script, img, b').count()).toBe(1);
    expect(await page.locator('#table-results tbody th').last().innerText()).toBe(`${tag}tc+u`);
    expect(await page.locator('#table-labels tbody th').allInnerTexts()).toEqual([
      `${tag}label`,
      '<b>\\u001b',
      '__proto__',
    ]);
    expect(await page.locator('.example:visible .searched').allInnerTexts()).toEqual([
      examples[0]!.id,
      ...examples[0]!.claims.map(({ text }) => text),
    ]);
    await page.setViewportSize({ width: 390, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

    // On their own, the charts are read as XML, which forgives nothing.
    const svgs = readdirSync(join(out, 'charts')).map((name) =>
      readFileSync(join(out, 'charts', name), 'utf8'),
    );
    const tags = await page.evaluate(
      (sources) =>
        sources
          .map((source) => new DOMParser().parseFromString(source, 'image/svg+xml'))
          .flatMap((svg) => Array.from(svg.querySelectorAll('*'), ({ tagName }) => tagName)),
      svgs,
    );
    expect(new Set(tags)).toEqual(new Set(['svg', 'g', 'rect', 'path', 'line', 'text']));
    expect(incidents).toEqual([]);
  });
});
