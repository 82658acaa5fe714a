project:
  output-dir: _docs

website:
  title: "cart_lit"
  site-url: "/"
  description: "Decision trees, derived step by step: a book that is also an exact, fast library"
  repo-branch: main
  repo-url: ""

format-links:
  - html
  - format: commonmark
    text: Markdown
