project:
  type: website
  output-dir: _docs
  resources: [favicon.svg]

website:
  title: cart_lit
  favicon: favicon.svg
  page-navigation: true
  search: false # web/search.js takes its place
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
      # By name, since Quarto folds a pattern that takes part of a folder into a further section.
      - section: A small CART
        contents:
          - book/01_first_tree.ipynb
          - book/02_proportions.ipynb
          - book/03_impurity.ipynb
          - book/04_regression.ipynb
          - book/05_splits.ipynb
          - book/06_growing.ipynb
          - book/07_overfitting.ipynb
          - book/08_pruning.ipynb
          - book/09_selection.ipynb
          - book/10_program.ipynb
      - section: Real tables
        contents:
          - book/11_categories.ipynb
          - book/12_missing.ipynb
          - book/13_losses.ipynb
          - book/14_probabilities.ipynb
          - book/15_targets.ipynb
          - book/16_c50.ipynb
          - book/17_c50_pruning.ipynb
          - book/18_rules.ipynb
          - book/19_importance.ipynb
          - book/20_many_trees.ipynb
      - section: How to
        contents: howto/*.ipynb
      - section: Reference
        contents:
          - section: API reference
            href: reference/api.ipynb
            contents: reference/api/*.ipynb
          - reference/notation.ipynb
          - reference/differences.ipynb
          - reference/limits.ipynb
          - reference/format.ipynb
          - reference/benchmarks.ipynb
          - reference/contributing.ipynb
      - section: Internals
        contents:
          - internals/00_map.ipynb
          - section: A fitted tree
            contents: internals/model/*.ipynb
          - section: Learning
            contents: internals/learn/*.ipynb
          - section: C5.0
            contents: internals/c50/*.ipynb
          - section: The compiled engine
            contents: internals/engine/*.ipynb
          - section: Tables
            contents: internals/tables/*.ipynb
          - section: Stored state
            contents: internals/state/*.ipynb
          - section: Estimators
            contents: internals/estimators/*.ipynb
          - section: Files and scikit-learn
            contents: internals/storage/*.ipynb
          - section: Pictures
            contents: internals/plots/*.ipynb
          - section: Explanations
            contents: internals/explain/*.ipynb
          - section: Exports
            contents: internals/exports/*.ipynb
          - section: Widgets
            contents: internals/widgets/*.ipynb
          - section: Around the layers
            contents:
              - internals/02_arrays.ipynb
              - internals/03_datasets.ipynb
              - internals/05_warning.ipynb
              - internals/06_exercises.ipynb
              - internals/07_attempts.ipynb
              - internals/08_bootstrap.ipynb
              - internals/09_command.ipynb

format:
  html:
    theme: [default, styles.scss, exercises.scss, finding.scss]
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
