config:
  cloud: azure
  region: frankfurt
  include: blueprints/web.yaml
