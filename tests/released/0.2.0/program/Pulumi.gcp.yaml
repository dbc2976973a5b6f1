config:
  cloud: gcp
  region: frankfurt
