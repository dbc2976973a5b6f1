"""One folder for each cloud, with all that it knows. The rest of the package reaches them only through `Driver`.

The folders have the same files, and the same names for the same things, to be read side by side.
"""
