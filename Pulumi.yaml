name: triptych
description: One blueprint on AWS, GCP and Azure
runtime:
  name: python
  options:
    toolchain: pip # or a uv.lock or poetry.lock in a folder above would choose
    virtualenv: .venv
main: stacks/
stackConfigDir: stacks
