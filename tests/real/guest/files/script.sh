#!/bin/sh
set -e
echo script >> /var/tmp/runs
echo "waiting for the volumes"
until [ -e {{ devices.data }} ] && [ -e {{ devices.logs }} ]; do sleep 2; done
blkid {{ devices.data }} || mkfs.ext4 -q -E nodiscard,lazy_journal_init -T largefile4 {{ devices.data }}
mkdir /data
mount {{ devices.data }} /data
