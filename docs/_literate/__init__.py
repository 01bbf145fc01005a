"""What runs, checks and weaves the chapters.

A chapter flows one way. `pieces` cuts its Markdown up, and `chapter` runs the pieces under sybil,
helped by `listings`, `equations`, `figures` and `slicing`. The results then feed pytest, the
`page` and the `downloads`. `extension` and `hook` connect all this to MkDocs.
"""
