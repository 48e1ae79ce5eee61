import ts from 'typescript';

/** zod's methods that only check a value or describe it. Types, keys and defaults shape what is read and written. */
const CHECKS = new Set([
  'describe',
  'meta',
  'refine',
  'regex',
  'min',
  'max',
  'gt',
  'lt',
  'positive',
  'nonnegative',
]);

/** A task's ways to tell of its work. See TaskContext. */
const REPORTS = new Set(['log', 'progress', 'record']);

/**
 * A module without what cannot change the bytes of a task that succeeds: its guards (an `if` that ends in a throw,
 * and changes nothing), what it throws, the text of errors, what it reports, and the checks and help of schemas.
 * The result is only digested, and never run.
 * @param {string} source TypeScript
 * @returns {string} TypeScript
 */
export function arithmeticOnly(source) {
  const file = ts.createSourceFile('module.ts', source, ts.ScriptTarget.Latest, true);

  /** @type {(node: ts.Node) => string} */
  const print = (node) => {
    if (isGuard(node)) return ';';
    if (ts.isThrowStatement(node)) return 'throw 0;';
    if (ts.isNewExpression(node) && node.expression.getText().endsWith('Error')) return 'new Error()';
    if (ts.isCallExpression(node)) {
      const callee = node.expression;
      const name = (ts.isPropertyAccessExpression(callee) ? callee.name : callee).getText();
      const isSchema = /^z\b/.test(callee.getText());
      if (isSchema && ts.isPropertyAccessExpression(callee) && CHECKS.has(name))
        return print(callee.expression);
      if (!isSchema && REPORTS.has(name) && isUnused(node)) return 'void 0';
    }
    let [text, at] = ['', node.getStart()];
    node.forEachChild((child) => {
      text += source.slice(at, child.getStart()) + print(child);
      at = child.end;
    });
    return text + source.slice(at, node.end);
  };
  return print(file);
}

/** @param {ts.Node} node */
function isGuard(node) {
  if (!ts.isIfStatement(node) || node.elseStatement || hasEffect(node.expression)) return false;
  const body = node.thenStatement;
  const last = ts.isBlock(body) ? body.statements.at(-1) : body;
  return (
    last !== undefined &&
    ts.isThrowStatement(last) &&
    !/\b(return|break|continue)\b/.test(body.getText().slice(0, last.getStart() - body.getStart()))
  );
}

/** @type {(node: ts.Node) => boolean} */
const hasEffect = (node) =>
  ts.isAwaitExpression(node) ||
  (node.kind >= ts.SyntaxKind.FirstAssignment && node.kind <= ts.SyntaxKind.LastAssignment) ||
  ((ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) &&
    /\+\+|--/.test(node.getText())) ||
  (node.forEachChild(hasEffect) ?? false);

/**
 * Math.log and the like give a value, so only a report of the task's context may be a function's result.
 * @param {ts.CallExpression} call
 */
function isUnused(call) {
  return ts.isExpressionStatement(call.parent) || /^(runtime|context)\./.test(call.getText());
}
