import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** What each package may import. The five stages never import each other: they meet in files. */
const IMPORTS = {
  contracts: [],
  lists: [],
  random: [],
  solver: [],
  texts: [],
  tables: ['contracts', 'lists'],
  labels: ['contracts', 'lists', 'random', 'solver', 'tables'],
  synthetic: ['random'],
  store: ['contracts', 'lists', 'tables'],
  hub: ['contracts', 'tables'],
  readers: ['contracts', 'lists', 'labels', 'texts'],
  autograd: ['contracts', 'lists', 'random'],
  models: ['contracts', 'lists', 'random', 'solver', 'tables', 'labels', 'autograd'],
  ingest: ['contracts', 'lists', 'random', 'texts', 'tables', 'labels', 'readers'],
  featurise: ['contracts', 'lists', 'random', 'texts', 'tables', 'labels'],
  train: ['contracts', 'lists', 'random', 'tables', 'labels', 'models'],
  evaluate: ['contracts', 'lists', 'random', 'tables', 'labels'],
  report: ['contracts', 'lists', 'texts', 'tables', 'labels'],
  inference: [
    'contracts',
    'lists',
    'tables',
    'labels',
    'store',
    'hub',
    'readers',
    'autograd',
    'models',
    'ingest',
    'featurise',
    'texts',
  ],
  server: ['contracts', 'lists', 'ingest', 'inference'],
  pipeline: [
    'contracts',
    'lists',
    'texts',
    'hub',
    'models',
    'ingest',
    'featurise',
    'train',
    'evaluate',
    'report',
  ],
  runner: [
    'contracts',
    'labels',
    'texts',
    'lists',
    'tables',
    'store',
    'hub',
    'readers',
    'autograd',
    'ingest',
    'evaluate',
    'pipeline',
  ],
  cli: [
    'contracts',
    'texts',
    'lists',
    'labels',
    'tables',
    'store',
    'hub',
    'readers',
    'autograd',
    'models',
    'ingest',
    'featurise',
    'evaluate',
    'report',
    'inference',
    'pipeline',
    'runner',
    'server',
  ],
};

const importRules = Object.entries(IMPORTS).map(([name, allowed]) =>
  defineConfig({
    files: [`packages/${name}/**`],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              group: ['@threadwise/*', ...allowed.map((other) => `!@threadwise/${other}`)],
              message: `${name} may import only: ${allowed.join(', ') || 'no other package'}.`,
            },
            {
              regex: `^(\\.\\./)+(packages/)?(${Object.keys(IMPORTS).join('|')})/src/`,
              message: 'Import another package by its name.',
            },
          ],
        },
      ],
    },
  }),
);

export default defineConfig(
  { ignores: ['dist/', '.nx/', '.threadwise/', 'artifacts/', 'data/'] },
  js.configs.recommended,
  typescript.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      'no-undef': 'off', // tsc checks the JavaScript files too
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      // With noUncheckedIndexedAccess, `!` is how numeric code says that an index is in range.
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  importRules,
);
