config:
  cloud: aws
  region: frankfurt
  include: blueprints/web.yaml
