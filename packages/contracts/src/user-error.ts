/** A mistake that the user can mend. Its message names the file, the place and the remedy; commands exit with 2. */
export class UserError extends Error {
  override name = 'UserError';
}

/** Compares by name, since each task's bundle holds its own copy of the class. */
export function isUserError(error: unknown): error is UserError {
  return error instanceof Error && error.name === 'UserError';
}
