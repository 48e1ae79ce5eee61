columns: { text: [subject, html] }
html: true
