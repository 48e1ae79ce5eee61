columns: { label: [coder0, coder1, coder2] }
votes: true
