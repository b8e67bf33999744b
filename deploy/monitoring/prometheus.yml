# One job for each shop. Scrape each node itself, not the load balancer.
global:
  scrape_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: doorbuster
    authorization:
      credentials_file: metrics.key # doorbuster key create --scope metrics > metrics.key
    static_configs:
      - targets: ["127.0.0.1:9999"]
