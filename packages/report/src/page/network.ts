import type { ExampleThread } from '@threadwise/contracts';
import { element, type Markup } from './markup.ts';

type Point = [x: number, y: number];

const SIZE = 220;
const NODE_RADIUS = 14;

/** The class that colours a user alike in the chain and in the network. */
export const userClass = (localId: number) => `user-${localId % 8}`;

const written = ([x, y]: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;
const direction = (from: Point, to: Point) => Math.atan2(to[1] - from[1], to[0] - from[0]);
const moved = ([x, y]: Point, angle: number, length: number): Point => [
  x + length * Math.cos(angle),
  y + length * Math.sin(angle),
];

/** An arrow that bows to its left, so that the replies of two users to each other stay apart. */
function arrow(from: Point, to: Point): string {
  const middle: Point = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
  const bow = moved(middle, direction(from, to) - Math.PI / 2, 22);
  const back = direction(to, bow);
  const start = moved(from, direction(from, bow), NODE_RADIUS + 2);
  const tip = moved(to, back, NODE_RADIUS + 4);
  const barbs = [-0.45, 0.45].map((turn) => written(moved(tip, back + turn, 8)));
  return `M${written(start)}Q${written(bow)} ${written(tip)}M${barbs[0]!}L${written(tip)}L${barbs[1]!}`;
}

/** The local discussion network, with its users on a circle. Null in data without authors. */
export function drawNetwork({ claims, network }: ExampleThread): Markup | null {
  const users = [...new Set(claims.map(({ localId }) => localId).filter((id) => id !== null))];
  if (users.length === 0) return null;
  const [target, parent] = [claims.at(-1)?.localId, claims.at(-2)?.localId];
  const radius = users.length === 1 ? 0 : Math.min(40 + 10 * users.length, SIZE / 2 - NODE_RADIUS - 6);
  const place = (user: number) =>
    moved([0, 0], Math.PI * ((2 * users.indexOf(user)) / users.length - 1), radius);

  const height = users.length > 2 ? 2 * (radius + NODE_RADIUS + 6) : 5 * NODE_RADIUS;
  const edges = network.map(({ from, to }) =>
    element(from === target && to === parent ? 'path.target' : 'path', { d: arrow(place(from), place(to)) }),
  );
  const nodes = users.map((user) =>
    element(
      `g.${userClass(user)}`,
      { transform: `translate(${written(place(user))})` },
      element(user === target ? 'circle.target' : 'circle', { r: NODE_RADIUS }),
      element('text', {}, user),
    ),
  );
  const spoken = network.map(({ from, to }) => `${from} replies to ${to}`).join(', ') || 'one user';
  return element(
    'svg.network',
    {
      viewBox: `${-SIZE / 2} ${-height / 2} ${SIZE} ${height}`,
      role: 'img',
      'aria-label': `Reply network: ${spoken}`,
    },
    edges,
    nodes,
  );
}
