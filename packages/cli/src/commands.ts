import { CONTROLS, INPUT_FORM, SPLITS } from '@threadwise/contracts';
import { STAGES } from '@threadwise/pipeline';
import { Command, Option } from 'commander';
import { examples, NAME_ARGUMENT, parseCount, parseInput } from './command-parts.ts';
import { withDataFlags } from './data-flags.ts';
import { inert } from './display.ts';
import { doctor } from './doctor.ts';
import { getCuda } from './get-cuda.ts';
import { init } from './init/init.ts';
import { inspect } from './inspect.ts';
import { addModelCommands } from './model-commands.ts';
import { plan } from './plan.ts';
import { render } from './render.ts';
import { run } from './run.ts';
import { addStoreCommands } from './store-commands.ts';

const DATA_ARGUMENT = ['<data>', "a data file or folder, or a pipeline's name"] as const;
const SUBSET_OPTION = ['--subset <name>', "the election tweets' pair of targets, or MFTC's domain"] as const;

/** Every command, argument and flag. docs/reference.md is generated from these. */
export const threadwise = new Command('threadwise')
  .description('Does the discussion around a message help to classify it, and what is the best model?')
  .configureOutput({ outputError: (message, write) => write(inert(message)) })
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .addHelpText('after', examples('init study --data forum.csv', 'inspect forum.csv', 'help render'));

withDataFlags(
  threadwise
    .command('init')
    .description('make a workspace, with a pipeline file that suits the data and this machine')
    .argument('<dir>', "a new folder, or one to add to; nothing in it is overwritten but init's own draft")
    .option('--data <path>', "a data file or folder; by default the demo's synthetic debates")
    .option(...SUBSET_OPTION)
    .option('--encoder <encoder>', 'a hub name or a folder; by default one that suits this machine')
    .option('--no-install', 'do not run "npm install" in a new workspace')
    .addHelpText('after', examples('init study --data forum.csv', 'init . --data data/forum.csv')),
  init,
);

threadwise
  .command('run')
  .description('run pipelines/<name>.yaml, making only what the store lacks')
  .argument(...NAME_ARGUMENT)
  .addOption(untilOption())
  .option('--json', "print each task's state, the results and the paths as JSON")
  .addHelpText('after', examples('run demo', 'run demo --until featurise'))
  .action(run);

threadwise
  .command('plan')
  .description('show what a run would do, why, and about how long it would take')
  .argument(...NAME_ARGUMENT)
  .addOption(untilOption())
  .option('--no-measure', 'do not time an encoder that has not yet run here')
  .option('--json', "print each task's state, reason and estimates as JSON")
  .addHelpText('after', examples('plan demo', 'plan sdk-full --json'))
  .action(plan);

withDataFlags(
  threadwise
    .command('inspect')
    .description('show what is in a data set, what was repaired, and what to expect of it')
    .argument(...DATA_ARGUMENT)
    .option(...SUBSET_OPTION)
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples(
        'inspect data/forum.csv',
        'inspect demo --json',
        'inspect export.json --column text=title --column text=body --set html=true',
      ),
    ),
  inspect,
);

withDataFlags(
  threadwise
    .command('render')
    .description('show what the model would read')
    .argument(...DATA_ARGUMENT)
    .option(
      '--input <input>',
      `${INPUT_FORM}; by default the paper's fullest that the data supports`,
      parseInput,
    )
    .addOption(new Option('--control <control>', 'ablate the input in this way').choices(CONTROLS))
    .option(
      '--encoder <encoder>',
      "a hub name or a folder; by default the pipeline's, or FacebookAI/roberta-base. An exported model gives what predict reads",
    )
    .option('--max-tokens <count>', "by default the pipeline's, or 512", parseCount)
    .addOption(new Option('--split <split>', 'only this split').choices(SPLITS))
    .option('--limit <count>', 'only the first items', parseCount)
    .option(...SUBSET_OPTION)
    .option('--json', 'print a line of JSON an item, with its token ids')
    .addHelpText(
      'after',
      examples('render data/forum.csv --input tc+u+t --limit 5', 'render demo --input pair --json'),
    ),
  render,
);

addModelCommands(threadwise);
addStoreCommands(threadwise);

threadwise
  .command('doctor')
  .description("check the GPU's driver and provider, and train a few steps on each device")
  .option('--json', 'print JSON')
  .addHelpText('after', examples('doctor'))
  .action(doctor);

threadwise
  .command('get-cuda')
  .description("install ONNX Runtime's CUDA provider, which is checked against its SHA-256")
  .argument(
    '[wheel]',
    "a copy of onnxruntime-gpu's wheel; by default it is downloaded, 256 MB, and kept in the cache",
  )
  .option('--index-url <url>', 'the Python package index to download from; by default PIP_INDEX_URL, or PyPI')
  .addHelpText('after', examples('get-cuda'))
  .action(getCuda);

function untilOption(): Option {
  return new Option('--until <stage>', 'stop after this stage').choices(STAGES).default('report');
}
