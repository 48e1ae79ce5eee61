# yaml-language-server: $schema=pipeline.schema.json
# The paper's protocol on ContextAbuse (Menini, Palmero Aprosio and Tonelli 2021). That corpus holds only ids and
# labels, so you supply the tweets; docs/papers.md says how.
data:
  path: data/context-abuse/annotations_context_ids.tsv
  format: context-abuse
  scoreOn: all # as published, with any copies of training texts
  tweets: data/context-abuse/tweets.jsonl
  split:
    method: stratified
    shares: { train: 70, validation: 15, test: 15 }

inputs: [single, tc, tc+t, tc+u, tc+u+t] # no pair: the label is about the tweet, not about its parent
encoder: FacebookAI/roberta-base
recipe: paper
train: { sampling: class-weighted }

search:
  grid:
    learningRate: [7.5e-6, 1.0e-5, 2.5e-5, 5.0e-5, 7.5e-5]
    dropout: [0.25, 0.5]
seeds: 10
structure: false # the paper has no such row, and it would count in Bonferroni's correction
bestOf: 5

report:
  title: Does context help to find abuse?
  published:
    source: Penzo et al. 2024, Table 10
    note: >-
      The figures are not directly comparable. The paper's split is not published, and 17.6% of its items are
      abusive, against 10.0% in the file that it names and 18.4% in annotations_nocontext_ids.tsv. Its random
      row is close to drawing labels at their training frequencies.
    scores:
      - { system: majority, macroF1: 45.0 }
      - { system: random, macroF1: 51.7, sd: 1.4 }
      - { system: single, macroF1: 80.7, sd: 0.6 }
      - { system: tc, macroF1: 81.4, sd: 1.7 }
      - { system: tc+t, macroF1: 80.1, sd: 1.7 }
      - { system: tc+u, macroF1: 79.4, sd: 2.3 }
      - { system: tc+u+t, macroF1: 81.2, sd: 0.9 }
