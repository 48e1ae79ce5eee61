import type { Command } from 'commander';
import { examples, NAME_ARGUMENT } from './command-parts.ts';
import { gc } from './gc.ts';
import { pull, push } from './share.ts';
import { verify } from './verify.ts';

const PLACE_ARGUMENT = [
  '[place]',
  "a folder, s3://bucket/prefix or a .tar file; by default the pipeline's remote",
] as const;

/** The commands that share a store's results, check them and free them. */
export function addStoreCommands(threadwise: Command): void {
  threadwise
    .command('push')
    .description("send a pipeline's results to a shared folder, a bucket or an archive")
    .argument(...NAME_ARGUMENT)
    .argument(...PLACE_ARGUMENT)
    .option('--text', 'also send the outputs that hold message text')
    .option('--no-weights', 'leave out the trained weights')
    .option('--force', 'send everything again, and replace what is there, an archive too')
    .option('--json', "print each task's state as JSON")
    .addHelpText('after', examples('push demo s3://lab/threadwise', 'push demo demo.tar --no-weights'))
    .action(push);

  threadwise
    .command('pull')
    .description('take the results that others have pushed, without fine-tuning')
    .argument(...NAME_ARGUMENT)
    .argument(...PLACE_ARGUMENT)
    .option('--weights', 'also take all weights, and fit those that are not shared')
    .option('--json', "print each task's state as JSON")
    .addHelpText('after', examples('pull demo /mnt/lab/threadwise', 'pull demo demo.tar --weights'))
    .action(pull);

  threadwise
    .command('verify')
    .description('check every file of the store against its digest')
    .argument('[name]', "a pipeline's name; by default the stores of all")
    .option('--recompute <task...>', 'also run these tasks again, and compare the bytes')
    .option('--repair', 'remove what is damaged')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('verify', 'verify demo --recompute train/pair/seed-100'))
    .action(verify);

  threadwise
    .command('gc')
    .description('show what no pipeline needs, and free it')
    .option('--delete', 'delete what is shown')
    .option('--forget <workspace...>', 'no longer keep what these other workspaces used')
    .option('--json', 'print every path as JSON')
    .addHelpText('after', examples('gc', 'gc --delete'))
    .action(gc);
}
