name: office
runtime: python
