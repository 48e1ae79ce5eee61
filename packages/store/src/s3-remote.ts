import { addAbortSignal, Readable } from 'node:stream';
import {
  GetObjectCommand,
  HeadObjectCommand,
  PutObjectCommand,
  type S3Client,
  type S3ServiceException,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import type { RemoteSettings } from '@threadwise/contracts';
import type { Remote } from './remote.ts';
import { connect, type Credentials } from './s3-client.ts';

export function s3Remote({ url, ...settings }: RemoteSettings, credentials?: Credentials): Remote {
  const [Bucket, ...folders] = url.slice('s3://'.length).split('/').filter(Boolean);
  const object = (name: string) => ({ Bucket, Key: [...folders, name].join('/') });
  let connection: ReturnType<typeof connect> | undefined;

  /**
   * A failure prepares the caller's next attempt. The client's own `followRegionRedirects` would send every request
   * twice, and misses the 400 by which S3 refuses a signature for another region.
   */
  async function using<T>(work: (client: S3Client) => Promise<T>): Promise<T> {
    const { client, signs } = await (connection ??= connect(settings, credentials)).catch(
      (error: unknown) => {
        connection = undefined;
        throw error;
      },
    );
    try {
      return await work(client);
    } catch (error) {
      const region = (error as S3ServiceException).$response?.headers['x-amz-bucket-region'];
      if (region && region !== settings.region) [settings.region, connection] = [region, undefined];
      if (signs || statusOf(error) !== 403) throw error;
      connection = undefined;
      throw new Error('no AWS credentials were found, and the bucket refuses this without them', {
        cause: error,
      });
    }
  }

  return {
    url,
    read: (name, abortSignal) =>
      using((client) =>
        client
          .send(new GetObjectCommand(object(name)), { abortSignal })
          .then(({ Body }) => addAbortSignal(abortSignal, Body as Readable), absent),
      ),
    size: (name, abortSignal) =>
      using((client) =>
        client
          .send(new HeadObjectCommand(object(name)), { abortSignal })
          .then(({ ContentLength }) => ContentLength, absent),
      ),
    write: (name, chunks, signal) =>
      using(async (client) => {
        signal.throwIfAborted();
        const params = { ...object(name), Body: Readable.from(chunks, { objectMode: false }) };
        const upload = new Upload({ client, params, queueSize: 2 });
        signal.addEventListener('abort', () => void upload.abort());
        await upload.done();
      }),
    create: (name, Body, abortSignal) =>
      using(async (client) => {
        const put = (IfNoneMatch?: string) =>
          client.send(new PutObjectCommand({ ...object(name), Body, IfNoneMatch }), { abortSignal });
        try {
          await put('*');
        } catch (error) {
          if (statusOf(error) === 412) return false;
          // Some servers have no conditional writes.
          if (statusOf(error) !== 501 && (error as Error).name !== 'NotImplemented') throw error;
          await put();
        }
        return true;
      }),
  };
}

function statusOf(error: unknown): number | undefined {
  return (error as Partial<S3ServiceException>).$metadata?.httpStatusCode;
}

function absent(error: unknown): undefined {
  if (!['NoSuchKey', 'NotFound'].includes((error as Error).name)) throw error;
  return undefined;
}
