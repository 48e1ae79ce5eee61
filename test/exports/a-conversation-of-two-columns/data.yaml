columns: { conversation: [episode, scene] }
