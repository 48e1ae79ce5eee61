import { build } from 'esbuild';

/** @typedef {{ name: string, module: string, program: string, isDear: boolean }} TaskProgram */

/**
 * The source of each task's program, from the declarations in tasks.ts: one for each function, and for each kind of
 * model that it takes. `module` exports the task alone, and `program` serves it.
 * @param {string} root the checkout
 * @returns {Promise<TaskProgram[]>}
 */
export async function taskPrograms(root) {
  const { outputFiles } = await build({
    stdin: { contents: "export { TASK_KINDS } from './packages/pipeline/src/tasks.ts';", resolveDir: root },
    bundle: true,
    format: 'esm',
    platform: 'node',
    write: false,
    logLevel: 'silent',
  });
  /** @type {unknown} */
  const loaded = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0]?.text ?? '')}`);
  const { TASK_KINDS } = /** @type {typeof import('../packages/pipeline/src/tasks.ts')} */ (loaded);
  const programs = Object.values(TASK_KINDS).flatMap(({ stage, run: [from, run], models = [undefined] }) =>
    models.map((model) => {
      const imports =
        `import { ${run} as run } from '@threadwise/${from}';` +
        (model ? `import { ${model} as kind } from './packages/models/src/kinds/${model}.ts';` : '');
      const task = model ? 'run(kind)' : 'run';
      return {
        name: model ? `${run}-${model}` : run,
        module: `${imports} export default ${task};`,
        program: `${imports} import { serve } from './packages/runner/src/serve.ts'; await serve(${task});`,
        isDear: stage === 'train',
      };
    }),
  );
  return [...new Map(programs.map((program) => [program.name, program])).values()];
}
