cloud: toy
region: frankfurt
addresses: {office: 203.0.113.0/24}
instances:
  web:
    count: 2
    public: true
    allow: {internet: 443, office: 22}
  db:
    size: large
    allow: {web: 5432}
    volumes: {data: 100gb}
