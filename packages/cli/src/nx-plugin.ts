import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { UserError } from '@threadwise/contracts';
import { compareText } from '@threadwise/lists';
import { pipelineNames, STAGES } from '@threadwise/pipeline';
import { mergeMessages, nxProjects } from '@threadwise/runner';
import { suggest } from '@threadwise/texts';
import type {
  CreateNodes,
  PostTasksExecution,
  PreTasksExecution,
} from 'nx/src/project-graph/plugins/public-api';
import { ERROR_PREFIX } from './program.ts';
import { builtPrograms } from './programs.ts';

export const name = 'threadwise';

export const createNodes: CreateNodes = [
  'pipelines/*.yaml',
  (files, _options, { workspaceRoot }) => {
    const programs = builtPrograms();
    return files.map((file) => [
      file,
      { projects: nxProjects(workspaceRoot, basename(file, '.yaml'), programs) },
    ]);
  },
];

/** After a Ctrl-C, Nx would kill its tasks within five seconds. A large encoder takes over a minute to save. */
const GRACE_MS = 300_000;

export const preTasksExecution: PreTasksExecution = (_options, { workspaceRoot, argv }) => {
  process.env.NX_PROCESS_KILL_GRACE_PERIOD ??= String(GRACE_MS);
  // Nx reads a mistyped stage as a configuration, ignores it, and would run the whole pipeline.
  for (const argument of argv) {
    const [, pipeline, stage] = /^pipeline:([^:]+):(.+)$/.exec(argument) ?? [];
    if (!pipeline || !stage || STAGES.some((known) => known === stage)) continue;
    if (pipelineNames(workspaceRoot).includes(pipeline)) {
      throw new UserError(`There is no stage "${stage}". ${suggest(stage, STAGES)}`);
    }
  }
};

/** Says again what Nx buries: a task's error, under the list of skipped tasks, and results that it did not show. */
export const postTasksExecution: PostTasksExecution = (_options, { taskResults, workspaceRoot, argv }) => {
  const hidden = hidesOutput(workspaceRoot, argv);
  const errors: string[] = [];
  for (const { task, status, terminalOutput = '' } of Object.values(taskResults)) {
    if (task.target.project === 'pipeline') {
      if (hidden && terminalOutput) console.log(terminalOutput.trimEnd());
    } else if (status === 'failure' && task.projectRoot?.startsWith('.threadwise/')) {
      const output = `\n${stripVTControlCharacters(terminalOutput).replaceAll('\r\n', '\n')}`;
      const start = output.indexOf(`\n${ERROR_PREFIX}`);
      // Without Nx's own last line, which names the task, tasks that failed alike give one message.
      if (start >= 0)
        errors.push(
          output
            .slice(start + 1 + ERROR_PREFIX.length)
            .replace(/Warning: command "node .*$/s, '')
            .trim(),
        );
    }
  }
  if (errors.length > 0) console.error(`\n${ERROR_PREFIX}${mergeMessages(errors.sort(compareText))}`);
};

/** In an editor's or an agent's shell, Nx prints no task's output unless it is given an output style. */
function hidesOutput(workspaceRoot: string, argv: string[]): boolean {
  const nx = createRequire(join(workspaceRoot, 'nx.json'))('nx/src/native') as { isAiAgent: () => boolean };
  return (
    nx.isAiAgent() &&
    !process.env.NX_DEFAULT_OUTPUT_STYLE &&
    !argv.some((arg) => /^--output-?style/i.test(arg))
  );
}
