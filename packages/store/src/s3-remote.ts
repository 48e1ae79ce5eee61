import { addAbortSignal, Readable } from 'node:stream';
import { GetObjectCommand, HeadObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import type { RemoteSettings } from '@threadwise/contracts';
import type { Remote } from './remote.ts';

/** Credentials are the AWS client's business: its variables, its files or the machine's role. */
export function s3Remote({ url, ...settings }: RemoteSettings): Remote {
  const { env } = process;
  const [Bucket, ...folders] = url.slice('s3://'.length).split('/').filter(Boolean);
  const object = (name: string) => ({ Bucket, Key: [...folders, name].join('/') });
  const endpoint = settings.endpoint ?? env.AWS_ENDPOINT_URL_S3 ?? env.AWS_ENDPOINT_URL;
  // The notice is about later versions of the client than the one that is pinned.
  env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const client = new S3Client({
    endpoint,
    region: settings.region ?? env.AWS_REGION ?? (endpoint && 'us-east-1'),
    forcePathStyle: endpoint !== undefined,
    // Many servers lack AWS's newer checksums, and every file is checked against its SHA-256 anyway.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
  });

  return {
    url,
    read: (name, abortSignal) =>
      client
        .send(new GetObjectCommand(object(name)), { abortSignal })
        .then(({ Body }) => addAbortSignal(abortSignal, Body as Readable), absent),
    size: (name, abortSignal) =>
      client
        .send(new HeadObjectCommand(object(name)), { abortSignal })
        .then(({ ContentLength }) => ContentLength, absent),
    async write(name, chunks, signal) {
      const params = { ...object(name), Body: Readable.from(chunks, { objectMode: false }) };
      const upload = new Upload({ client, params, queueSize: 2 });
      signal.addEventListener('abort', () => void upload.abort());
      await upload.done();
    },
  };
}

function absent(error: unknown): undefined {
  if (!['NoSuchKey', 'NotFound'].includes((error as Error).name)) throw error;
  return undefined;
}
