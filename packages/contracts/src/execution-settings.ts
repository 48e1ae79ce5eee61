/** The pipeline file's keys that say where and how tasks run. None of them enters a task's key. */
export const executionKeys = {};
