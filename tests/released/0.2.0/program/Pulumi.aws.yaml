config:
  cloud: aws
  region: frankfurt
  aws:region: eu-central-1
