import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../support/checkout.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { finished } from '../support/workspace.ts';

test("the manual's page on improving labels runs as it is written", async () => {
  const root = scratchFolder();
  mkdirSync(join(root, 'node_modules/.bin'), { recursive: true });
  symlinkSync(CHECKOUT, join(root, 'node_modules/threadwise'));
  symlinkSync(join(CHECKOUT, 'packages/cli/src/bin.js'), join(root, 'node_modules/.bin/threadwise'));
  const env = {
    PATH: process.env.PATH,
    HOME: scratchFolder(),
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  };

  let printed = '';
  const page = readFileSync(join(CHECKOUT, 'docs/improving-labels.md'), 'utf8');
  for (const [, language, text] of page.matchAll(/^```(\w+)\n([^]*?)^```/gm)) {
    if (language === 'yaml') {
      writeFileSync(join(root, 'pipelines/noisy.yaml'), text!);
      continue;
    }
    const { code, stdout, stderr } = await finished(spawn('bash', ['-ec', text!], { cwd: root, env }));
    expect(code, stderr).toBe(0);
    printed += stdout;
  }

  expect(
    printed.match(/^Run 2 against run 1 \(30 items relabelled, .*95% interval.*flattered/gm),
  ).toHaveLength(2);
  expect(readFileSync(join(root, 'next.csv'), 'utf8').match(/^d\d+-\d+,/gm)).toHaveLength(50);
});
