export { minimise, type Objective } from './lbfgs.ts';
export { addScaled, dot } from './vectors.ts';
