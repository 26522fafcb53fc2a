"""The notebook edition: the book in plain Markdown, made from the chapters' stored outputs.

`syntax` reads MyST, and `pages` finds the sources and numbers what can be linked to. `text`
rewrites the markup, `notebook` assembles the cells, and `folder` writes them.
"""
