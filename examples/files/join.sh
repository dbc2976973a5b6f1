#!/bin/sh
umask 077
cat > /etc/cluster.env <<'END'
NODE={{ name }}
ZONE={{ zone }}
ADDRESS={{ privateIp }}
DATACENTER={{ vars.datacenter }}
SERVERS={{ groups.server.privateIps }}
TOKEN={{ secrets.joinToken }}
END
