-- The operator's plain order: one unit of a random product, for a new buyer.
local common = require("common")

function request()
  return common.post("/orders", common.key,
    '{' .. common.email() .. ',"items":[{"sku":"sku-' .. math.random(common.products) .. '","quantity":1}]}')
end
