import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './scratch-folder.ts';

export const CHECKOUT = join(import.meta.dirname, '..', '..');

/** The sources at another path, with the checkout's libraries. */
export function copyCheckout(root = scratchFolder()) {
  for (const name of ['packages', 'scripts', 'package.json', 'tsconfig.json']) {
    cpSync(join(CHECKOUT, name), join(root, name), { recursive: true });
  }
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(join(root, 'packages'), join(root, 'node_modules/@threadwise'));
  for (const name of readdirSync(join(CHECKOUT, 'node_modules'))) {
    if (name !== '@threadwise')
      symlinkSync(join(CHECKOUT, 'node_modules', name), join(root, 'node_modules', name));
  }
  const edit = (file: string, change: (text: string) => string) => {
    const before = readFileSync(join(root, file), 'utf8');
    if (change(before) === before) throw new Error(`The edit leaves ${file} as it was`);
    writeFileSync(join(root, file), change(before));
  };
  return { root, edit };
}
