config:
  cloud: gcp
  region: frankfurt
  include: blueprints/web.yaml
