columns: { label: judged.stance }
