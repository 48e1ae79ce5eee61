declare module 'parquetjs-lite' {
  export interface Field {
    type: 'UTF8' | 'INT32' | 'DOUBLE' | 'BOOLEAN';
    optional?: boolean;
    repeated?: boolean;
    statistics?: boolean;
  }
  interface Schema {
    fields: unknown;
  }
  interface Writer {
    setMetadata(key: string, value: string): void;
    appendRow(row: object): Promise<void>;
    close(): Promise<void>;
  }
  const parquet: {
    ParquetSchema: new (fields: Record<string, Field>) => Schema;
    ParquetWriter: {
      openStream(
        schema: Schema,
        stream: { write(bytes: Uint8Array, done: () => void): void; end(done: () => void): void },
        options: { useDataPageV2: boolean; pageIndex: boolean },
      ): Promise<Writer>;
    };
  };
  export default parquet;
}
