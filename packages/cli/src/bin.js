#!/usr/bin/env node
// The `threadwise` command: in a checkout, builds dist/ if the sources have changed. Then runs it.
import { loadBuilt } from '../../../scripts/build.js';

await loadBuilt('cli.js');
