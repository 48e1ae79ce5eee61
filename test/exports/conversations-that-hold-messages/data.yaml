columns: { label: [aims, moves] }
