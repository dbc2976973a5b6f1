#!/bin/sh
echo {{ name }} {{ zone }} {{ privateIp }} {{ groups.web.privateIps }} {{ vars.datacenter }}
echo {{ loadBalancers.inner.host }} {{ devices.data }} {{ secrets.token }}
