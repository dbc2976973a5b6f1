# `pulumi package add URL/components` runs this folder. At the repository's root, this file would have
# `pulumi install` set up the plugin in place of the project.
runtime:
  name: python
  options:
    toolchain: pip # or a uv.lock or poetry.lock in a folder above would choose
    virtualenv: .venv
