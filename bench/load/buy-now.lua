-- Each guest in the list orders one unit with the coupon. If they run out, the 401 fails the run.
local common = require("common")

function request()
  return common.post("/orders", common.line(),
    '{' .. common.email() .. ',"coupon":"TENOFF","items":[{"sku":"sku-1","quantity":1}]}')
end
