name: shop
description: Web servers behind a load balancer, and their database, from TypeScript
runtime: nodejs
