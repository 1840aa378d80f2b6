site_name: HarmTrace
site_dir: build/site
use_directory_urls: false  # so that the site opens from a folder
exclude_docs: "*.py"
hooks: [docs/site_hooks.py]
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false  # which would be loaded from the internet
markdown_extensions: [toc: {permalink: true}]

nav:
  - index.md
  - tutorial.md
  - Guides: [workbench.md, analysing.md, searching.md, composing.md, files.md, rules.md]
  - Background: [how-it-works.md, glossary.md, results.md, contributing.md]
  - Reference:
      - reference/commands.md
      - reference/api.md
      - reference/rules.md
      - reference/analysis.md
      - reference/sheets.md
      - reference/patterns.md
      - reference/measures.md
      - reference/index-files.md
      - reference/composing.md
      - reference/rule-classes.md
      - reference/example-grammars.md
      - reference/parser.md
      - reference/chords.md
      - reference/formats.md
      - reference/scores.md
      - reference/timed.md
      - reference/exchange.md
      - reference/running.md
      - reference/corpora.md
      - reference/paper.md
