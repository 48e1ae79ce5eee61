path: pages/*.json
posts: posts/*.json
