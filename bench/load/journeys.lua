-- A new guest, an item in the cart, the checkout, and again. It needs a thread for each connection.
local common = require("common")
local token, filled

function request()
  if not token then
    return common.post("/sessions", nil, "{}")
  elseif not filled then
    return common.post("/cart/items", token, '{"sku":"sku-1","quantity":1}')
  end
  return common.post("/cart/checkout", token, '{' .. common.email() .. '}')
end

function response(status, _, body)
  if not token then
    token = common.token(body)
    status = status == 201 and 200 or status -- only the checkout's 201 counts
  elseif not filled then
    filled = true
  else
    token, filled = nil, false
  end
  common.count(status)
end
