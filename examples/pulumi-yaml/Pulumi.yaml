# docs/other-languages.md says how to add the package. The cloud and the region are the stack's config.
name: shop
description: Web servers behind a load balancer, and their database, from Pulumi YAML
runtime: yaml
resources:
  shop:
    type: triptych:index:Deployment
    properties:
      instances:
        web: {count: 3, size: medium}
        db: {size: 4cpu-16gb, allow: {web: [5432]}, volumes: {data: 100gb}}
      loadBalancers:
        site: {to: web, public: true, allow: {internet: [80]}}
outputs:
  url: http://${shop.loadBalancers["site"].host}
  database: ${shop.machines["db-0"].privateIp}
