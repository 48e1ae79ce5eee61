/** The pipeline file's keys for sharing results. None of them enters a task's key. */
export const sharingKeys = {};
