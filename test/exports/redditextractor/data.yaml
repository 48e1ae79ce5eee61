posts: threads.csv
