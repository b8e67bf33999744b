-- The operator sells one unit, without an order.
local common = require("common")

function request()
  return common.post("/inventory/deduct", common.key, '{"sku":"sku-1","quantity":1}')
end
