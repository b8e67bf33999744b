-- Everybody looks at the same product.
local common = require("common")
local built

function request()
  built = built or common.get("/products/product-1")
  return built
end
