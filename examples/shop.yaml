# Two pipelines over TLS. Each has its own position, so a slow load of orders does not hold the catalogue back.
name: catalogue
source: mysql://instep:${DB_PASSWORD}@db.example:3306/shop?tls_ca=ca.pem
target: rediss://instep:${REDIS_PASSWORD}@cache.example:6379?tls_ca=ca.pem
views:
  product:
    from: products
    as: hash
    key: "product:{sku}"            # a unique key serves as well as the primary key
    columns: {title: name, price: price_eur}
    adopt: true                     # take over the keys that the application used to write
  by_price:
    from: products
    as: zset
    key: "category:{category_id}:by-price"
    member: sku
    score: price_eur
    where: "stock > 0 AND retired_at IS NULL"
---
name: orders
source: mysql://instep:${DB_PASSWORD}@db.example:3306/shop?tls_ca=ca.pem
target: rediss://instep:${REDIS_PASSWORD}@cache.example:6379?tls_ca=ca.pem
load_rate: 20000
audit: 200
memory_limit: 80%
views:
  order:       {from: orders, key: "order:{id}"}
  open_orders: {from: orders, as: count, key: "customer:{customer_id}:open", where: "status IN ('new', 'paid')"}
