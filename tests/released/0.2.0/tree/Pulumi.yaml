name: tree
runtime: python
