name: triptych
description: One blueprint on AWS, GCP and Azure
runtime:
  name: python
  options:
    virtualenv: .venv
main: stacks/
stackConfigDir: stacks
