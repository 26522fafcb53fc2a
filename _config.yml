title: Distributional Semantic Models
author: the dsmtools contributors
copyright: "2026"

only_build_toc_files: true
exclude_patterns: [".*", "**/.*", _build, notebooks, runs]

execute:
  execute_notebooks: force # a cache would keep old numbers after a change to dsmtools
  timeout: 600
  stderr_output: warn

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

# The one setting behind the repository, issue and Binder buttons. While it is empty they take
# their address from GitHub Actions, and outside Actions they are left out.
repository:
  url: ""
  branch: main

html:
  extra_footer: Text and figures are licensed under CC BY 4.0, and code under the MIT licence.

bibtex_bibfiles: [chapters/references.bib]

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
    - sphinx_exercise
  local_extensions:
    publishing.extensions.chapter_numbers: .
    publishing.extensions.execution: .
    publishing.experiment: .
    publishing.extensions.interactive_figures: .
    publishing.extensions.light_copies: .
    publishing.extensions.light_pages: .
    publishing.extensions.minus_signs: .
    publishing.extensions.notebook_edition: .
    publishing.extensions.phrase_search: .
    publishing.playground: .
    publishing.extensions.repository_buttons: .
    publishing.extensions.round_citations: .
    publishing.extensions.slides: .
    publishing.extensions.static: .
  recursive_update: true
  config:
    language: en
    bibtex_reference_style: author_year_round
    bibtex_default_style: author_year
    myst_heading_anchors: 3
    numfig_format: {figure: "Figure %s"}
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_merge_streams: true
    nb_execution_show_tb: true
    togglebutton_open_on_print: false # publishing/static/print.js decides
    html_scaled_image_link: false # publishing/static/enlarge.js opens figures
    copybutton_prompt_text: '>>> |\.\.\. ' # copy an example without its prompts and output
    copybutton_prompt_is_regexp: true
    default_role: literal # `name` in a docstring
    autodoc_member_order: bysource
    autodoc_typehints: description
    autodoc_typehints_description_target: documented
    napoleon_google_docstring: false
    napoleon_use_ivar: true
    napoleon_use_rtype: false
    # Types from other libraries cannot be linked without a network.
    nitpick_ignore_regex: [["py:(class|data|exc|obj)", ".*"]]
    html_context:
      default_mode: auto # without it, a first visit logs a script error
    html_theme_options:
      navbar_persistent: [] # the default doubles the search box and disables the phone menu
