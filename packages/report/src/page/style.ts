export const STYLE = `
:root {
  --ink: #1d2430; --soft: #586273; --rule: #dde1e7; --wash: #f5f6f8; --accent: #1f5fa8;
  --good: #176b4d; --bad: #a8401f;
  --serif: Charter, 'Bitstream Charter', 'Sitka Text', Cambria, Georgia, serif;
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  margin: 0 auto; max-width: 78rem; padding: 0 2rem; background: #fff; color: var(--ink);
  font: 1rem/1.55 -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif;
  display: grid; grid-template-columns: 9.5rem minmax(0, 1fr); column-gap: 2.5rem; overflow-wrap: anywhere;
}
a { color: var(--accent); text-underline-offset: 0.15em; }
p { max-width: 46rem; margin: 0.6rem 0; }
h1, h2 { font-family: var(--serif); font-weight: 600; line-height: 1.2; }
h1 { font-size: 2.2rem; margin: 0.3rem 0 0.5rem; }
h2 { font-size: 1.5rem; margin: 0 0 0.6rem; }
header { grid-column: 2; padding: 2.5rem 0 1.25rem; }
header p { color: var(--soft); margin: 0; }
.synthetic, .notice { max-width: none; margin-top: 1rem; padding: 0.5rem 0.9rem; border-radius: 6px; background: #fdf4dc; color: #5f4400; font-size: 0.9rem; }
nav { position: sticky; top: 1.5rem; align-self: start; font-size: 0.875rem; }
nav a { display: block; padding: 0.22rem 0; color: var(--soft); text-decoration: none; }
nav a:hover { color: var(--accent); }
section { padding: 2rem 0; border-top: 1px solid var(--rule); }
section > p { color: var(--soft); }
.answer { padding: 1.1rem 1.5rem; margin-bottom: 2rem; background: var(--wash); border-left: 4px solid var(--accent); }
.answer h2 { margin: 0.3rem 0 0.7rem; max-width: 50rem; }
.answer p { max-width: 50rem; }

figure { margin: 1.5rem 0 0; min-width: 0; }
figcaption { font-size: 0.925rem; font-weight: 600; margin-bottom: 0.4rem; }
.note { font-size: 0.8125rem; color: var(--soft); margin: 0.5rem 0 0; }
/* The shade at the right edge shows while there is more of the table to scroll to. */
.scroller {
  overflow-x: auto;
  background: linear-gradient(#fff, #fff) right / 1.5rem 100% no-repeat local,
    linear-gradient(to left, #1d243026, transparent) right / 0.9rem 100% no-repeat;
}
table { border-collapse: collapse; font-size: 0.875rem; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
.table table { min-width: min(100%, 30rem); border-block: 1.5px solid var(--ink); }
.table th, .table td { padding: 0.36rem 0.7rem; font-weight: 400; vertical-align: baseline; }
.table thead th { font-weight: 600; font-size: 0.8125rem; vertical-align: bottom; border-bottom: 1px solid var(--ink); }
.table tbody tr + tr { border-top: 1px solid #edeff2; }
.table tbody tr:hover > * { background: var(--wash); }
.table tr > :first-child { position: sticky; left: 0; padding-left: 0; background: #fff; min-width: 6rem; }
.table tr > :last-child:not(.marked) { padding-right: 0; }
.left { text-align: left; }
.right { text-align: right; }
td.right { white-space: nowrap; }
.table .marked { padding-right: 2.4rem; }
.significance { display: inline-block; width: 0; color: var(--accent); font-weight: 600; text-indent: 0.3rem; letter-spacing: 0.08em; }
#table-digests td { font: 0.78rem/1.9 ui-monospace, Menlo, Consolas, monospace; overflow-wrap: anywhere; }
#table-repairs td.left { min-width: 11rem; }
details { margin-top: 1.25rem; }
details + details { margin-top: 0.5rem; }
summary { cursor: pointer; color: var(--accent); font-size: 0.925rem; }
details > figure:first-of-type { margin-top: 0.8rem; }
.row > .table { flex: 1 1 28rem; }
.row, .gallery { max-width: 100%; display: flex; flex-wrap: wrap; column-gap: 2.5rem; }
.chart svg { display: block; max-width: 100%; height: auto; }

.controls { display: flex; flex-wrap: wrap; gap: 0.75rem 1rem; align-items: end; margin: 1.25rem 0; }
.controls label { display: grid; gap: 0.15rem; font-size: 0.8125rem; color: var(--soft); }
select, input, button { font: inherit; font-size: 0.9rem; color: var(--ink); height: 2.25rem; padding: 0 0.7rem; background: #fff; border: 1px solid #b9c0cb; border-radius: 6px; max-width: 16rem; }
button:enabled { cursor: pointer; }
button:enabled:hover { background: var(--wash); }
button:disabled { color: #98a0ad; border-color: var(--rule); }
.stepper { display: flex; gap: 0.75rem; align-items: center; margin-left: auto; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
:is(.example, .error) { border: 1px solid var(--rule); border-radius: 8px; margin-top: 1rem; }
.example { display: grid; grid-template-columns: minmax(0, 1fr) 16rem; }
:is(.example, .error) dl { grid-column: 1 / -1; display: flex; flex-wrap: wrap; gap: 0.5rem 2rem; margin: 0; padding: 0.8rem 1.25rem; border-bottom: 1px solid var(--rule); }
:is(.example, .error) dt { font-size: 0.8125rem; color: var(--soft); }
:is(.example, .error) dd { margin: 0; font-weight: 600; }
.example .correct { color: var(--good); }
:is(.example, .error) .wrong { color: var(--bad); }
.example figure { margin: 0; padding: 1rem; border-left: 1px solid var(--rule); }
.example svg { display: block; width: 100%; max-width: 14rem; margin: 0 auto; }
.chain { list-style: none; margin: 0; padding: 0.75rem; }
.chain li { display: grid; grid-template-columns: auto minmax(0, 1fr); column-gap: 0.75rem; padding: 0.5rem; border-radius: 6px; }
.chain .target { background: var(--wash); }
.chain .about:last-child { grid-row: span 2; }
.chain .about { grid-column: 2; font-size: 0.8125rem; color: var(--soft); align-self: center; }
.chain p { grid-column: 2; margin: 0; white-space: pre-wrap; }
.chain .gap { display: block; padding-left: 3.1rem; font-size: 0.8125rem; font-style: italic; color: var(--soft); }
.chain .user { grid-row: span 2; width: 1.9rem; height: 1.9rem; border-radius: 50%; display: grid; place-items: center; font-size: 0.8125rem; font-weight: 600; background: var(--user); }
.network circle { fill: var(--user); }
.network circle.target { stroke: var(--ink); stroke-width: 2; }
.network path { fill: none; stroke: #8b94a3; stroke-width: 1.4; }
.network path.target { stroke: var(--ink); stroke-width: 2.2; }
.network text { font-size: 12px; font-weight: 600; text-anchor: middle; dominant-baseline: central; fill: var(--ink); }
.user-0 { --user: #c9def5; } .user-1 { --user: #fbdcb4; } .user-2 { --user: #c4e8d5; } .user-3 { --user: #ebd0ea; }
.user-4 { --user: #f3eaa9; } .user-5 { --user: #f7c9c4; } .user-6 { --user: #c3e7ec; } .user-7 { --user: #dcdfe5; }

@media (max-width: 60rem) {
  body { display: block; padding: 0 1rem; }
  header { padding-top: 1.5rem; }
  h1 { font-size: 1.7rem; }
  h2 { font-size: 1.3rem; }
  nav { position: static; display: flex; gap: 1.1rem; overflow-x: auto; white-space: nowrap; margin-bottom: 0.9rem; }
  .answer { padding: 0.7rem 1rem; }
}
@media (max-width: 40rem) {
  .example { display: block; }
  :is(.example, .error) dl { gap: 0.5rem 1.25rem; padding-inline: 1rem; }
  .example figure { border-left: 0; border-top: 1px solid var(--rule); }
  .controls label { flex: 1 1 9rem; }
  select, input { width: 100%; max-width: none; }
  .stepper { width: 100%; justify-content: space-between; }
}
@media print {
  body { display: block; }
  nav, .controls { display: none; }
  figure, .example, .error { break-inside: avoid; }
}
`;
