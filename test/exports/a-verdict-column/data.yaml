columns: { verdict: checked }
verdicts: [ok]
