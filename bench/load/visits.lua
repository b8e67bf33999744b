-- A guest browses, searches, buys two products and is marked as paid, and again. It needs a thread for each connection.
local common = require("common")
local words = { "amber", "blue cap", "coral mug", "green", "ivory lamp", "red boot", "scarf", "shirt", "white towel" }
local token, order, product

local function look()
  product = common.popular()
  return common.get("/products/product-" .. product)
end

local function add()
  return common.post("/cart/items", token, '{"sku":"sku-' .. product .. '","quantity":1}')
end

local steps, step = {
  function() return common.get("/products?limit=20") end,
  look,
  function() return common.post("/sessions", nil, "{}") end,
  add,
  function() return common.get("/products?limit=20&q=" .. words[math.random(#words)]:gsub(" ", "+")) end,
  look,
  add,
  function() return common.get("/cart", token) end,
  function() return common.post("/cart/checkout", token, '{' .. common.email() .. '}') end,
  function() return common.post("/orders/" .. order .. "/pay", common.key, "{}") end,
}, 1
local signIn, checkout = 3, 9

function request()
  return steps[step]()
end

function response(status, _, body)
  if step == signIn then
    token = common.token(body)
    status = status == 201 and 200 or status -- only the checkout's 201 counts
  elseif step == checkout then
    order = body:match('"id":"(%d+)"') or "0"
  end
  step = step % #steps + 1
  common.count(status)
end
