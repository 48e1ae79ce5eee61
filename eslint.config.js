import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

/** What each package may import. The five stages never import each other: they meet in files. */
const IMPORTS = {
  contracts: [],
  random: [],
  metrics: ['contracts'],
  texts: [],
  synthetic: ['random'],
  store: ['contracts'],
  hub: ['contracts'],
  autograd: ['contracts', 'random'],
  models: ['contracts', 'random', 'autograd'],
  ingest: ['contracts', 'random', 'texts'],
  featurise: ['contracts', 'random', 'texts'],
  train: ['contracts', 'random', 'autograd', 'models', 'metrics'],
  evaluate: ['contracts', 'random', 'metrics'],
  report: ['contracts'],
  pipeline: ['contracts', 'store', 'hub', 'ingest', 'featurise', 'train', 'evaluate', 'report'],
  cli: [
    'autograd',
    'contracts',
    'store',
    'models',
    'pipeline',
    'hub',
    'ingest',
    'featurise',
    'train',
    'report',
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
