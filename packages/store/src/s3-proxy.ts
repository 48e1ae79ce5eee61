import type { S3ClientConfig } from '@aws-sdk/client-s3';

interface Request {
  protocol: string;
  hostname: string;
  port?: number;
  method: string;
  path: string;
  query?: Record<string, string>;
  headers: Record<string, string>;
  body?: Uint8Array | string;
}

/** The AWS client knows no proxy variables. Where one is set, it sends through the library that downloads encoders. */
export async function proxySettings(): Promise<S3ClientConfig> {
  if (!['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'].some((name) => process.env[name]))
    return {};
  // Once bundled, a CommonJS library that is imported late has only its default export.
  const { EnvHttpProxyAgent } = (await import('undici')).default;
  // Proxies commonly open tunnels to port 443 alone, so plain HTTP asks for none.
  const agent = new EnvHttpProxyAgent({ proxyTunnel: false });

  async function handle(
    { protocol, hostname, port, path, query = {}, method, headers, body }: Request,
    { abortSignal: signal }: { abortSignal?: AbortSignal } = {},
  ) {
    const origin = `${protocol}//${hostname}${port ? `:${port}` : ''}`;
    return { response: await agent.request({ origin, path, query, method, headers, body, signal }) };
  }
  // undici refuses the header `Expect`.
  return { requestHandler: { handle }, expectContinueHeader: false };
}
