columns: { label: answers.question=stance.value }
