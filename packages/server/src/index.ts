export { type Server, type ServerOptions, startServer } from './server.ts';
export { answerInWorker } from './worker.ts';
