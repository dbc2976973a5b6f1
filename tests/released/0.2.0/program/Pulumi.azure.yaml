config:
  cloud: azure
  region: frankfurt
