labels: labels.csv
