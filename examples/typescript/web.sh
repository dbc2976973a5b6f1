#!/bin/sh
umask 077
cat > /etc/shop.env <<'END'
DATABASE={{ groups.db.privateIps }}
TOKEN={{ secrets.token }}
END
mkdir -p /srv/www
echo "{{ name }} on {{ cloud }}" > /srv/www/index.html
systemd-run python3 -m http.server --directory /srv/www 80
