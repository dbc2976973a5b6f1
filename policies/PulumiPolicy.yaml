description: The conventions in conventions.yaml, and Triptych's safety rules
runtime:
  name: python
  options:
    toolchain: pip # or a uv.lock or poetry.lock in a folder above would choose
    virtualenv: ../.venv
