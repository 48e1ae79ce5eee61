import { spawnSync } from 'node:child_process';
import { pipelineFileSchema } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { jobScript, sbatchArguments } from './submission.ts';

const settings = pipelineFileSchema.shape.slurm;
const request = { name: 'job', logFile: '/100%j/a.log', bytes: 7.5e9 };

test('settings become options, each one word', () => {
  const slurm = {
    partition: 'gpu; $(id)',
    account: 42,
    gpus: 'a100:1',
    time: '4:00:00',
    arguments: ['--comment=a b'],
  };
  expect(sbatchArguments(settings.parse(slurm), request)).toEqual([
    '--partition=gpu; $(id)',
    '--account=42',
    '--time=4:00:00',
    '--gres=gpu:a100:1',
    '--ntasks=1',
    '--cpus-per-task=4',
    '--mem=8941M',
    '--comment=a b',
    '--job-name=job',
    '--output=/100%%j/a.log',
    '--open-mode=append',
    '--signal=B:TERM@180',
    '--parsable',
  ]);
  const perCpu = sbatchArguments(settings.parse({ arguments: ['--mem-per-cpu=4G'] }), request);
  expect(perCpu.filter((argument) => /^--(mem|gres)/.test(argument))).toEqual(['--mem-per-cpu=4G']);
});

test.each(['other.sh', '--qos long', '--array=0-3', '--job-name=mine', '--comment=a\nb'])(
  'the argument %j is refused',
  (argument) => expect(settings.safeParse({ arguments: [argument] }).success).toBe(false),
);

/** With a function in place of srun, which ends with `status`. */
const bash = (script: string, status = 1) =>
  spawnSync('bash', ['-c', `srun() { return ${status}; }\n${script}`], { encoding: 'utf8' }).stdout;

test('the program is told to stop when the idle step is, but not when srun fails', () => {
  const program = (turns: number) => [
    'bash',
    '-c',
    `for i in {1..${turns}}; do sleep 0.1; done; echo finished`,
  ];
  expect(bash(jobScript([], program(200)), 143)).toBe('');
  expect(bash(jobScript([], program(3)), 1)).toBe('finished\n');
});

test('the script runs the set-up, passes words as they are, and stops at a line that fails', () => {
  const word = 'it\'s $(echo x) `echo y` "$HOME" \\ * \n#';
  expect(bash(jobScript(['echo ready'], ['printf', '%s', word]))).toBe(`ready\n${word}`);
  expect(bash(jobScript(['false'], ['echo', 'ran']))).toBe('');
});
