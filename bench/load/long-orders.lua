-- The operator's order of 20 different products, most of them popular ones.
local common = require("common")

function request()
  local lines, chosen = {}, {}
  while #lines < 20 do
    local n = common.popular()
    if not chosen[n] then
      chosen[n] = true
      table.insert(lines, '{"sku":"sku-' .. n .. '","quantity":1}')
    end
  end
  return common.post("/orders", common.key, '{' .. common.email() .. ',"items":[' .. table.concat(lines, ",") .. ']}')
end
