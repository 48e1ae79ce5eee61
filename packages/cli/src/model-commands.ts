import { DEVICE_NAMES, deviceSchema } from '@threadwise/contracts';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { printAudit } from './audit.ts';
import { examples, NAME_ARGUMENT, parseCount } from './command-parts.ts';
import { withDataFlags } from './data-flags.ts';
import { printDiff } from './diff.ts';
import { display, printable, printResult } from './display.ts';
import { exportModel, type ExportOptions } from './find-model.ts';
import { predict } from './predict/predict.ts';
import { printScore } from './score.ts';
import { serveUntilStopped } from './serve.ts';
import { printSuggestions } from './suggest.ts';

/** The commands that put a trained model to use. */
export function addModelCommands(threadwise: Command): void {
  withDataFlags(
    withChoice(threadwise.command('predict'))
      .description('label new threads')
      .argument('<model>', "a pipeline's name, or a folder that export wrote")
      .argument('[data]', "a data file or folder, or a pipeline's name; by default the model's own pipeline")
      .option('--unlabelled', 'label only the messages that have no label')
      .option('--vectors <file>', 'for a model trained on vectors made elsewhere: those of the new messages')
      .option('--vector-ids <file>', 'for vectors in .npy: a table whose id column names their rows')
      .addOption(deviceOption())
      .option('--int8', 'run the encoder in 8-bit integers on the CPU: faster, and a little less exact')
      .option('--text', "also give each message's text, as masked for the model")
      .option('--out <file>', 'write a .csv, .jsonl or .parquet file, and the messages left out beside it')
      .option('--json', 'print a line of JSON a message, in place of CSV')
      .addHelpText(
        'after',
        examples(
          'predict demo data/new.csv',
          'predict forum --unlabelled --out rest.csv',
          'predict models/forum data/new.jsonl --out labels.parquet',
        ),
      ),
    predict,
  );

  withDataFlags(
    withChoice(threadwise.command('score'))
      .description("give a model's scores on newly labelled messages")
      .argument('<model>', "a pipeline's name, or a folder that export wrote")
      .argument('<data>', "a data file or folder, or a pipeline's name")
      .option('--vectors <file>', 'as for predict')
      .option('--vector-ids <file>', 'as for predict')
      .addOption(deviceOption())
      .option('--json', 'print JSON')
      .addHelpText(
        'after',
        examples('score forum data/march.csv', 'score models/forum data/march.csv --json'),
      ),
    printScore,
  );

  withChoice(threadwise.command('suggest'))
    .description('list the unlabelled messages that are most worth labelling, as CSV')
    .argument(...NAME_ARGUMENT)
    .option('--count <count>', '100 by default', parseCount)
    .addOption(deviceOption())
    .option('--out <file>', 'write a new file, in place of printing')
    .option('--json', 'a line of JSON a message, in place of CSV')
    .addHelpText('after', examples('suggest forum --count 200 --out next.csv'))
    .action(printSuggestions);

  threadwise
    .command('audit')
    .description('list the labels that are most likely to be wrong, worst first, as CSV')
    .argument(...NAME_ARGUMENT)
    .option('--count <count>', '200 by default', parseCount)
    .option('--system <name>', 'the judge; by default the best on validation')
    .option('--subset <name>', 'in a pipeline that has subsets')
    .option('--errors', "list the model's worst errors on validation and test, which needs no training")
    .option('--out <file>', 'write a new file, in place of printing')
    .option('--json', 'a line of JSON a message, in place of CSV')
    .addHelpText('after', examples('audit forum --out data/corrections.csv', 'audit forum --errors --json'))
    .action(printAudit);

  threadwise
    .command('diff')
    .description('compare the last run with an earlier one: data, settings, scores and predictions')
    .argument(...NAME_ARGUMENT)
    .option('--against <run>', 'the number of the earlier run; by default the one before', parseCount)
    .option('--run <run>', 'the number of the later run; by default the last', parseCount)
    .option('--json', 'print JSON')
    .addHelpText('after', examples('diff forum', 'diff forum --against 1 --json'))
    .action(printDiff);

  withChoice(threadwise.command('serve'))
    .description('classify threads over HTTP; THREADWISE_TOKEN sets a bearer token')
    .argument('<model>', "a pipeline's name, or a folder that export wrote")
    .option('--port <port>', '8000 by default; with 0, any free one', parsePort)
    .option('--host <address>', '127.0.0.1 by default, which only this machine can reach')
    .option('--max-body <bytes>', 'the largest request; 1000000 by default', parseCount)
    .option('--max-queue <count>', 'requests that may wait for the model; 256 by default', parseCount)
    .option('--threads <count>', "the encoder's threads; by default one a core", parseCount)
    .addOption(deviceOption())
    .option('--int8', 'as for predict')
    .addHelpText('after', examples('serve demo', 'serve models/forum --port 8080'))
    .action(serveUntilStopped);

  withChoice(threadwise.command('export'))
    .description('write a trained model to a folder that needs no workspace')
    .argument(...NAME_ARGUMENT)
    .argument('<folder>', 'a new or empty folder')
    .option('--json', 'print the system, its seed and the files as JSON')
    .addHelpText(
      'after',
      examples('export demo models/demo', 'export demo models/pair --system pair --seed 200'),
    )
    .action(async (name: string, path: string, options: ExportOptions & { json?: boolean }) => {
      const exported = await exportModel(name, path, options);
      const { system, seed, folder, files, warnings } = exported;
      for (const warning of warnings) display.warn(printable(warning));
      const summary = `Wrote ${system}${seed === null ? '' : `, seed ${seed},`} to ${folder}: ${files.join(', ')}`;
      await printResult(options.json ? JSON.stringify(exported) : printable(summary));
    });
}

function withChoice(command: Command): Command {
  return command
    .option('--system <name>', 'by default, the best on validation')
    .option('--seed <seed>', "by default, the system's best run on validation", parseSeed)
    .option('--ensemble', "average the system's reported runs")
    .option('--subset <name>', 'in a pipeline that has subsets');
}

function parseSeed(text: string): number {
  if (!/^-?\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

function deviceOption(): Option {
  return new Option('--device <device>', DEVICE_NAMES).argParser(parseDevice).default('auto');
}

function parseDevice(text: string): string {
  if (!deviceSchema.safeParse(text).success) throw new InvalidArgumentError(`Give ${DEVICE_NAMES}.`);
  return text;
}
