-- A new shopper opens the product, adds it to the cart, opens the checkout, and checks out.
local browser = require("browser")

browser.play({
  function() return browser.get("/products/product-1") end,
  function() return browser.post("/products/product-1", "sku=sku-1&quantity=1&click=" .. browser.mark()) end,
  function() return browser.get("/checkout") end,
  browser.checkOut("/checkout"),
})
