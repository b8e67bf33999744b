# Nginx, two nodes, one Redis, and a MySQL primary with an asynchronous replica that is promoted by hand.
# Losing the primary can lose its last orders: see docs/failover.md.
#
#   ./new-env.sh && docker compose -f compose.pair.yaml up --build --detach
name: doorbuster-pair

services:
  nginx:
    extends: { file: services.yaml, service: nginx }

  node:
    extends: { file: services.yaml, service: node }
    scale: 2
    environment:
      DOORBUSTER_DB: &db mysql://doorbuster:${MYSQL_SHOP_PASSWORD:?run new-env.sh}@mysql1,mysql2/doorbuster
      DOORBUSTER_REPLICA: *db # either may be the replica
      DOORBUSTER_REDIS: redis://:${REDIS_PASSWORD:?run new-env.sh}@redis
    depends_on:
      pair: { condition: service_completed_successfully }

  mysql1:
    extends: { file: services.yaml, service: mysql }
    environment: { MYSQL_SERVER_ID: 1, MYSQL_SELF: "mysql1:3306" }
    volumes: [mysql1:/var/lib/mysql]
  mysql2:
    extends: { file: services.yaml, service: mysql }
    environment: { MYSQL_SERVER_ID: 2, MYSQL_SELF: "mysql2:3306" }
    volumes: [mysql2:/var/lib/mysql]
  pair:
    extends: { file: services.yaml, service: mysql }
    entrypoint: [bash, /deploy/pair.sh]
    command: [form, "mysql1:3306", "mysql2:3306"]
    restart: "no"
    depends_on: [mysql1, mysql2]

  redis:
    extends: { file: services.yaml, service: redis }
    command: [redis]
    environment: { REDIS_SELF: "redis:6379", REDIS_MASTER: "redis:6379" }

volumes:
  mysql1:
  mysql2:
