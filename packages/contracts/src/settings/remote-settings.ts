import * as z from 'zod';

/** A bucket, or a path. No other kind of address is understood, and none must be taken for a folder's name. */
export const remoteUrlSchema = z
  .string()
  .trim()
  .min(1)
  .refine(
    (url) => !url.includes('://') || /^s3:\/\/[\w.-]+(\/|$)/.test(url),
    'give a folder or s3://bucket/prefix; the address of an S3 server goes in remote.endpoint',
  );

const url = remoteUrlSchema
  .refine((url) => !url.endsWith('.tar'), 'an archive is given to push and pull, not set as the remote')
  .describe('A shared folder, or s3://bucket/prefix.');

const remote = z.strictObject({
  url,
  endpoint: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('The address of an S3-compatible server other than AWS.'),
  region: z.string().min(1).optional().describe("The bucket's region; the AWS configuration's unless set."),
});

export type RemoteSettings = z.infer<typeof remote>;

/** The pipeline file's keys for sharing results. None of them enters a task's key. */
export const sharingKeys = {
  remote: z
    .union([url, remote])
    .optional()
    .describe('Where `threadwise push` sends results, and where a run looks before it computes one.'),
  mlflow: z
    .strictObject({
      url: z
        .url({ protocol: /^https?$/ })
        .refine(
          (url) => !/\/\/[^/]*@/.test(url),
          'give the credentials in MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD',
        )
        .describe('The address of the tracking server.'),
      experiment: z.string().min(1).optional().describe("By default the pipeline's name."),
    })
    .optional()
    .describe("An MLflow server, to which each run's settings and scores are logged."),
};
