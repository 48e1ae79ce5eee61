/** A pipeline's name as one word that means nothing to a shell or a glob. `decodeURIComponent` undoes it. */
export function encodeName(name: string): string {
  return encodeURIComponent(name).replace(/[!'()*~]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
}

/** A node's one output to Nx, relative to the workspace. Nx skips a task whose parents' receipts are as before. */
export function receiptPath(pipeline: string, id: string): string {
  return `.threadwise/nx/${encodeName(pipeline)}/${id}.json`;
}
