// `threadwise/nx-plugin`: in a checkout, builds dist/ if the sources have changed. Then hands over to the built one.
import { loadBuilt } from './build.js';

/** @typedef {typeof import('../packages/cli/src/nx-plugin.ts')} Plugin */
const load = () => /** @type {Promise<Plugin>} */ (loadBuilt('nx-plugin.js'));

export const name = 'threadwise';

/** @type {Plugin['createNodes']} */
export const createNodes = ['pipelines/*.yaml', async (...args) => (await load()).createNodes[1](...args)];

/** @type {Plugin['preTasksExecution']} */
export const preTasksExecution = async (...args) => (await load()).preTasksExecution(...args);

/** @type {Plugin['postTasksExecution']} */
export const postTasksExecution = async (...args) => {
  // Not rebuilt here: the sources may have been edited, and be half done, while the tasks ran.
  const built = /** @type {Promise<Plugin>} */ (
    import(new URL('../dist/nx-plugin.js', import.meta.url).href)
  );
  await (await built).postTasksExecution(...args);
};
