columns: { label: topics }
