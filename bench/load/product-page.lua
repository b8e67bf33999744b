-- Everybody opens the same product's page, with the headers of a browser that decide what it gets.
local common = require("common")
local built, turn = {}, 0

function request()
  turn = turn % 8192 + 1
  built[turn] = built[turn] or common.get("/products/product-1"):gsub("/api/v1", ""):sub(1, -3)
    .. "Accept-Encoding: gzip, deflate, br\r\nAccept-Language: en-US,en;q=0.9\r\n\r\n"
  return built[turn]
end
