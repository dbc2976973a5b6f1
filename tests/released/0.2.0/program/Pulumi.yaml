name: program
runtime: python
