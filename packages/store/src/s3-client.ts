import { S3Client, type S3ClientConfig } from '@aws-sdk/client-s3';
import type { RemoteSettings } from '@threadwise/contracts';
import { proxySettings } from './s3-proxy.ts';

/** What the AWS client says when no source has credentials, as against one that has faulty ones. */
const NO_CREDENTIALS = 'Could not load credentials from any providers';
const ANY_REGION = 'us-east-1';

export type Credentials = S3ClientConfig['credentials'];

/** Without `credentials` they are the AWS client's business: its variables, its files or the machine's role. */
export async function connect(
  settings: Omit<RemoteSettings, 'url'>,
  credentials: Credentials,
): Promise<{ client: S3Client; signs: boolean }> {
  const { env } = process;
  // The notice is about later versions of the client than the one that is pinned.
  env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const proxy = await proxySettings();
  const given = settings.endpoint ?? env.AWS_ENDPOINT_URL_S3 ?? env.AWS_ENDPOINT_URL;
  const region = settings.region ?? env.AWS_REGION ?? (given && ANY_REGION);
  // This client sends nothing to S3. It tells what the user's AWS configuration holds.
  const { config } = new S3Client({ ...proxy, region, credentials });
  const endpoint = given ?? (await config.serviceConfiguredEndpoint?.());
  const signs = await config.credentials().then(
    () => true,
    (error: unknown) => {
      if ((error as Error).message !== NO_CREDENTIALS) throw error;
      return false;
    },
  );

  const client = new S3Client({
    ...proxy,
    endpoint,
    region: await config.region().catch((error: unknown) => {
      if ((error as Error).message !== 'Region is missing') throw error;
      return ANY_REGION;
    }),
    forcePathStyle: endpoint !== undefined,
    // Many servers lack AWS's newer checksums, and every file is checked against its SHA-256 anyway.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    credentials: signs ? config.credentials : { accessKeyId: '', secretAccessKey: '' },
    signer: signs ? undefined : { sign: (request) => Promise.resolve(request) },
  });
  return { client, signs };
}
