-- The operator's order of one unit, to be paid through Stripe.
local common = require("common")

function request()
  return common.post("/orders", common.key, '{' .. common.email() .. ',"payment":"stripe","items":[{"sku":"sku-1","quantity":1}]}')
end
