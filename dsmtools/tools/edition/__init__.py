"""The notebook edition: the book in plain Markdown, made from the chapters' stored outputs.

`pages` reads the sources and numbers what can be linked to, `text` rewrites their markup,
`notebook` assembles the cells, and `folder` writes them.
"""
