import ts from 'typescript';

/** zod's methods that describe a value, and those that check it. Types, keys and defaults shape what is read and written. */
const HELP = /^(describe|meta)$/;
const CHECKS = /^(refine|regex|min|max|gt|lt|positive|nonnegative)$/;
/** Where a failed check gives another value, and not an error. */
const FALLBACKS = /^(union|or|catch|safeParse)$/;

/** A task's ways to tell of its work. See TaskContext. */
const REPORTS = /^((runtime|context|options)\.)?(log|progress|record)$/;

/** All that a guard may call. Any other function might change something, or draw a random number. */
const QUESTIONS = /^((is|has|all)([A-Z]\w*)?|every|some|includes|startsWith|endsWith|Set)$/;

/** What a report may not call. It needs other functions for its wording. */
const CHANGES =
  /(^|\.)(random\.\w+|push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|clear|next)$/;

const ERRORS = /^(User|Range|Type)?Error$/;

/**
 * A module without what cannot change the bytes of a task that succeeds: its guards (an `if` that ends in a throw,
 * and changes nothing), what it throws, the text of errors, what it reports, and the checks and help of schemas.
 * The result is only digested, and never run. It cannot see a `catch` in another function: none may let a task
 * succeed with other bytes than it would have had without the error.
 * @param {string} source TypeScript
 * @returns {string} TypeScript
 */
export function arithmeticOnly(source) {
  const file = ts.createSourceFile('module.ts', source, ts.ScriptTarget.Latest, true);

  /** @type {(node: ts.Node) => string} */
  const print = (node) => {
    if (isGuard(node)) return ';';
    if (ts.isThrowStatement(node) && !isCaught(node)) return 'throw 0;';
    if (ts.isNewExpression(node) && ERRORS.test(node.expression.getText())) return 'new Error()';
    if (ts.isCallExpression(node)) {
      const callee = node.expression;
      if (ts.isPropertyAccessExpression(callee) && isCheck(node)) return print(callee.expression);
      if (isReport(node)) return 'void 0';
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
  if (!ts.isIfStatement(node) || node.elseStatement || isCaught(node)) return false;
  if (hasEffect(node.expression, (call) => !QUESTIONS.test(nameOf(call)))) return false;
  const body = node.thenStatement;
  const last = ts.isBlock(body) ? body.statements.at(-1) : body;
  return (
    last !== undefined &&
    ts.isThrowStatement(last) &&
    !/\b(return|break|continue)\b/.test(body.getText().slice(0, last.getStart() - body.getStart()))
  );
}

/** @typedef {ts.CallExpression | ts.NewExpression} Call */

/** @param {Call} call */
function nameOf({ expression }) {
  return (ts.isPropertyAccessExpression(expression) ? expression.name : expression).getText();
}

/** @type {(node: ts.Node, changes: (call: Call) => boolean) => boolean} */
const hasEffect = (node, changes) =>
  ts.isAwaitExpression(node) ||
  ts.isYieldExpression(node) ||
  ts.isDeleteExpression(node) ||
  (ts.isCallOrNewExpression(node) && changes(node)) ||
  (node.kind >= ts.SyntaxKind.FirstAssignment && node.kind <= ts.SyntaxKind.LastAssignment) ||
  ((ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) &&
    /\+\+|--/.test(node.getText())) ||
  (node.forEachChild((child) => hasEffect(child, changes)) ?? false);

/** @param {ts.Node} node */
function isCaught(node) {
  return !!ts.findAncestor(
    node.parent,
    (block) =>
      ts.isBlock(block) &&
      ts.isTryStatement(block.parent) &&
      block.parent.tryBlock === block &&
      !!block.parent.catchClause,
  );
}

/** @param {ts.CallExpression} call */
function isCheck(call) {
  if (!/^z\b/.test(call.getText())) return false;
  const hasFallback = ts.findAncestor(
    call,
    (outer) => ts.isCallExpression(outer) && FALLBACKS.test(nameOf(outer)),
  );
  return HELP.test(nameOf(call)) || (CHECKS.test(nameOf(call)) && !hasFallback);
}

/**
 * Math.log and the like give a value, so only a report of the task's context may be a function's result.
 * @param {ts.CallExpression} call
 */
function isReport(call) {
  const callee = call.expression.getText();
  return (
    REPORTS.test(callee) &&
    (ts.isExpressionStatement(call.parent) || callee.includes('.')) &&
    !hasEffect(call, ({ expression }) => CHANGES.test(expression.getText()))
  );
}
