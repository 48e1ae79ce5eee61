// npm runs this before it packs a checkout or installs one from a git URL, and after it installs into one.
import { ensureBuilt, IS_CHECKOUT } from './build.js';

if (IS_CHECKOUT) {
  await ensureBuilt();
  await (await import('./package.js')).completePackage();
}
