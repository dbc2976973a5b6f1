# yaml-language-server: $schema=../triptych.schema.json
# Two web servers on the internet, and a database that only they can reach.
# To log in, put public keys in files/ops.pub, add `sshKeys: files/ops.pub`, and allow port 22 from a named address.
instances:
  web:
    count: 2
    size: medium
    public: true
    allow: {internet: [80, 443]}
    userData: {file: files/hello.sh}
  db:
    size: 4cpu-16gb
    image: debian-13
    allow: {web: 5432}
    volumes: {data: 100gb}
