name: firewall
runtime: python
