declare module 'parquetjs-lite' {
  export interface Field {
    type: 'UTF8' | 'INT32' | 'DOUBLE' | 'BOOLEAN';
    optional?: boolean;
    repeated?: boolean;
    statistics?: boolean;
  }
  export interface Page {
    page: Buffer;
    num_values: number;
  }
  interface Schema {
    fields: unknown;
  }
  interface EnvelopeWriter {
    writeHeader(): void;
    writeRowGroup(group: { rowCount: number; pages: Record<string, Page[]> }): void;
    writeFooter(metadata: Record<string, string>): void;
  }
  const parquet: {
    ParquetSchema: new (fields: Record<string, Field>) => Schema;
    ParquetEnvelopeWriter: new (
      schema: Schema,
      write: (bytes: Buffer) => void,
      close: undefined,
      offset: number,
      options: { pageIndex: boolean },
    ) => EnvelopeWriter;
  };
  export default parquet;
}

declare module 'parquetjs-lite/gen-nodejs/parquet_types.js' {
  const thrift: {
    PageHeader: new (fields: object) => object;
    DataPageHeader: new (fields: object) => object;
    PageType: { DATA_PAGE: number };
    Encoding: { PLAIN: number; RLE: number };
  };
  export default thrift;
}

declare module 'parquetjs-lite/lib/codec/*' {
  const codec: {
    encodeValues(type: string, values: readonly unknown[], options?: { bitWidth: number }): Buffer;
  };
  export default codec;
}

declare module 'parquetjs-lite/lib/util.js' {
  const util: { serializeThrift(value: object): Buffer };
  export default util;
}
