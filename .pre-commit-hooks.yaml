- id: strsim-spelling
  name: Check spelling
  description: Lists the likely mistakes in prose, and fails if there are any
  entry: strsim suggest --check --files
  language: python
  files: (?i)(\.(txt|md|markdown|mdx|rst|html?|tex|ipynb)|(^|/)README)$
  exclude: (^|/)(\.strsim-words|requirements.*|CMakeLists)\.txt$
  require_serial: true
