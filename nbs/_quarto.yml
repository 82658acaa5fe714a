project:
  type: website
  output-dir: _docs
  resources: [favicon.svg]

website:
  title: cart_lit
  favicon: favicon.svg
  page-navigation: true
  search:
    location: navbar
    type: overlay
  navbar:
    background: "#22303C"
    left:
      - text: Learn
        href: book/01_first_tree.ipynb
      - text: Use
        href: howto/01_penguins.ipynb
      - text: Look up
        href: reference/api.ipynb
  sidebar:
    style: floating
    collapse-level: 2
    contents:
      - text: Home
        href: index.ipynb
      - section: The book
        contents: book/*.ipynb
      - section: How to
        contents: howto/*.ipynb
      - section: Reference
        contents:
          - reference/api.ipynb
          - reference/notation.ipynb
          - reference/differences.ipynb
          - reference/limits.ipynb
          - reference/format.ipynb
          - reference/benchmarks.ipynb
          - reference/contributing.ipynb
      - section: Internals
        contents:
          - section: The compiled engine
            contents: engine/*.ipynb
          - section: The library
            contents: api/*.ipynb

format:
  html:
    theme: [default, styles.scss]
    toc: true
    toc-depth: 2
    highlight-style: github
    html-math-method:
      method: katex
      url: katex/
    grid:
      sidebar-width: 240px
      body-width: 880px
      margin-width: 200px
