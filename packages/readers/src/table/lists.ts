import { type Document, parseDocument, visit } from 'yaml';

/** JSON and Python's lists, NumPy's arrays, Python's sets and tuples, PostgreSQL's arrays, and R's vectors. */
const BRACKETED = /^(?:\[(.*)\]|\{(.*)\}|c\((.*)\)|\((['"].*|)\)|set\(\)|character\(0\))$/s;
const ESCAPES = new Map([
  ['n', '\n'],
  ['r', '\r'],
  ['t', '\t'],
]);

export interface List {
  members: string[];
  /** Every member is in quotes, so the cell is no mere text in brackets, such as "[deleted]". */
  quoted: boolean;
  /** No member outside quotes has a bracket or a quote, as one of an object or of a list of lists would. */
  flat: boolean;
}

/** The list that a cell spells, if any. */
export function parseList(cell: string): List | undefined {
  const bracketed = BRACKETED.exec(cell);
  if (!bracketed) return undefined;
  const inside = bracketed.slice(1).join('');
  // NumPy sets numbers apart by spaces alone.
  const separator = /[^\d\s.]/.test(inside) ? /,/g : /\s/g;
  const list: List = { members: [], quoted: true, flat: true };
  // Each step is a plain search, since a pattern that repeats a group overflows the stack on a long text.
  const search = (pattern: RegExp, from: number) => {
    pattern.lastIndex = from;
    return pattern.exec(inside)?.index ?? inside.length;
  };
  for (let start = search(/[^\s,]/g, 0), end; start < inside.length; start = search(/[^\s,]/g, end + 1)) {
    const mark = inside[start];
    if (mark === '"' || mark === "'") {
      for (end = start + 1; inside[end] !== mark; end += inside[end] === '\\' ? 2 : 1) {
        if (end >= inside.length) return undefined;
      }
      list.members.push(unescape(inside.slice(start + 1, end)));
    } else {
      end = search(separator, start);
      const member = inside.slice(start, end).trim();
      // How JSON, Python and R write a missing member.
      list.members.push(/^(?:null|None|NA)$/.test(member) ? '' : member);
      list.quoted &&= list.members.at(-1) === '';
      list.flat &&= !/[[\]{}"]|^['(:]/.test(member);
    }
  }
  return list;
}

function unescape(text: string): string {
  return text.replace(/\\(u[\da-fA-F]{4}|x[\da-f]{2}|.)/gs, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPES.get(code) ?? code),
  );
}

export function opensNested(cell: string): boolean {
  return /^[[{]/.test(cell);
}

/** The lists and objects that a cell spells in JSON or Python. Undefined if it spells none. */
export function parseNested(cell: string): unknown {
  if (!opensNested(cell)) return undefined;
  const document = parseDocument(asYaml(cell), { intAsBigInt: true, uniqueKeys: false, prettyErrors: false });
  // Until they are copied, its texts are held as a piece for each character.
  return document.errors.length > 0 || hasAlias(document) ? undefined : structuredClone(document.toJS());
}

/** YAML reads both, but for Python's None, the escapes inside its single quotes, and NumPy's lack of commas. */
function asYaml(cell: string): string {
  const opensValue = /(?<=[[{(,:]\s*)/y;
  let mark: string | undefined;
  return cell.replace(/\\.|["']|\bNone\b|\}(?=\s+\{)/gs, (token, at: number) => {
    if (mark === undefined) {
      opensValue.lastIndex = at;
      if (token === '}') return '},';
      if (token.startsWith('\\') || !opensValue.test(cell)) return token;
      if (token === 'None') return 'null';
      mark = token;
      return '"';
    }
    if (token !== mark) return token === "\\'" ? "'" : token === '"' ? '\\"' : token;
    mark = undefined;
    return '"';
  });
}

function hasAlias(document: Document): boolean {
  let found = false;
  visit(document, { Alias: () => void (found = true) });
  return found;
}
