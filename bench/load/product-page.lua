-- Everybody opens the same product's page, with the headers of a browser that decide what it gets.
require("common")
local built

function request()
  built = built or wrk.format("GET", "/products/product-1", {
    Host = wrk.headers["Host"], ["Accept-Encoding"] = "gzip, deflate, br", ["Accept-Language"] = "en-US,en;q=0.9",
  })
  return built
end
