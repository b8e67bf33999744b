-- Everybody looks at the same product. The requests are built once, from enough addresses for any rate.
local common = require("common")
local built, turn = {}, 0

function request()
  turn = turn % 8192 + 1
  built[turn] = built[turn] or common.get("/products/product-1")
  return built[turn]
end
