/** A user's name as a safe part of a path, a shell command and an Nx project's name: "TC+U" gives "tc-u". */
export function slug(name: string): string {
  return (
    name
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-') ?? 'system'
  ).slice(0, 60);
}
