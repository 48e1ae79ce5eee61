#!/usr/bin/env node
// The checkout's `threadwise`: builds dist/ if the sources have changed, then runs it.
import { loadBuilt } from '../../../scripts/build.js';

await loadBuilt('cli.js');
