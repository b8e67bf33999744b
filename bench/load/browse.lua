-- Lists and searches of the catalog that bench/catalog.go makes, no two alike, so that no cache can answer.
-- Its arguments are the size of the catalog, and one of the kinds below.

local common = require("common")

local digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

local function base64(text)
  local out = {}
  for i = 1, #text, 3 do
    local a, b, c = text:byte(i, i + 2)
    local n = a * 65536 + (b or 0) * 256 + (c or 0)
    for shift = 18, c and 0 or b and 6 or 12, -6 do
      local digit = math.floor(n / 2 ^ shift) % 64 + 1
      table.insert(out, digits:sub(digit, digit))
    end
  end
  return table.concat(out)
end

local function anyProduct() return math.random(tonumber(common.args[1])) end

-- from is the cursor of a page that starts anywhere in the list of a term.
local function from(term)
  return "after=" .. base64(string.format("%s\n%s\nitem-%06d%s", term, term, anyProduct(), common.unique()))
end

-- search ends a query in punctuation, which changes the cache's key and not the result.
local function search(query)
  return "q=" .. query .. common.unique():gsub("%w", function(c) return ("!"):rep(c:byte() % 4) .. "." end)
end

local function oneOf(...) return (select(math.random(select("#", ...)), ...)) end

local kinds = {
  pages = function() return from("") end,
  ["search-pages"] = function() return "q=cotton&" .. from("cotton") end,
  rare = function() return search(string.format("cotton+m%06d", anyProduct())) end,
  common = function() return search(oneOf("cotton", "red", "jack", "blue+shirt", "cotton+green+scarf")) end,
  -- 连衣裙, 红色外套 and 棉
  chinese = function() return search(oneOf("%E8%BF%9E%E8%A1%A3%E8%A3%99", "%E7%BA%A2%E8%89%B2%E5%A4%96%E5%A5%97", "%E6%A3%89")) end,
}

function request()
  local kind = common.args[2]
  if kind == "search" then
    kind = oneOf("rare", "common", "chinese", "search-pages")
  end
  return wrk.format("GET", "/api/v1/products?limit=20&" .. kinds[kind]())
end
