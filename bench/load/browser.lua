-- One shopper's browser: it keeps cookies, follows redirects and sends a form's hidden fields. It needs a thread for each connection.
local common = require("common")
local browser = {}
local cookies, address, last, location

browser.htmx = "\r\nHX-Request: true"

-- start becomes a new shopper, or one that was saved.
function browser.start(saved)
  local ip, cookie = (saved or ""):match("(%S+) (%S+)")
  cookies, address, location = { shopper = cookie }, ip and "\r\nX-Forwarded-For: " .. ip or common.from(), ""
end

function browser.save() return address:match("%S+$") .. " " .. cookies.shopper end

-- mark is what the product page's script adds to its form.
function browser.mark() return (common.unique() .. string.rep("x", 32)):sub(1, 32) end

-- landed returns the path of the last redirect, if it matches a pattern.
function browser.landed(pattern) return location:find(pattern) and location end

local function send(method, path, form, headers)
  local jar = {}
  for name, value in pairs(cookies) do
    table.insert(jar, name .. "=" .. value)
  end
  last = { method = method, form = form }
  return method .. " " .. path .. " HTTP/1.1\r\nHost: " .. wrk.headers["Host"] .. address
    .. "\r\nAccept-Language: en-US,en;q=0.9\r\nAccept-Encoding: gzip, deflate, br\r\nSec-Fetch-Site: same-origin" .. (headers or "")
    .. (#jar > 0 and "\r\nCookie: " .. table.concat(jar, "; ") or "")
    .. (form and "\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: " .. #form or "") .. "\r\n\r\n" .. (form or "")
end

function browser.get(path, headers) return send("GET", path, nil, headers) end

function browser.post(path, form, headers) return send("POST", path, form, headers) end

-- receive takes an answer, and returns the request that follows by itself, if any.
function browser.receive(status, headers)
  local name, value = (headers["Set-Cookie"] or ""):match("^([^=]+)=([^;]*)")
  if name then
    cookies[name] = value ~= "" and value or nil
  end
  location = headers["Location"] or location
  if status == 307 then
    return send(last.method, headers["Location"], last.form)
  elseif status == 303 then
    return send("GET", headers["Location"])
  end
end

-- hidden adds a page's hidden fields to a table.
function browser.hidden(page, fields)
  local at = 1
  while true do
    at = page:find('<input type="hidden"', at + 1, true)
    if not at then
      return fields
    end
    local name, value = page:match('^<input type="hidden" name="([^"]*)" value="([^"]*)"', at)
    fields[name] = value:gsub("&#34;", '"'):gsub("&amp;", "&"):gsub("[^%w_.-]", function(c) return string.format("%%%02X", c:byte()) end)
  end
end

function browser.encode(fields)
  local parts = {}
  for name, value in pairs(fields) do
    table.insert(parts, name .. "=" .. value)
  end
  return table.concat(parts, "&")
end

-- checkOut returns the two steps on the checkout's page: the total is updated for the address, and the order is placed.
function browser.checkOut(path)
  local form
  return function(page)
    form = browser.hidden(page, {
      email = common.unique() .. "%40example.com", name = "A+Buyer", line1 = "1+High+Street", city = "Springfield",
      region = "MA", postal_code = "01101", country = "US", payment = "manual",
    })
    return browser.post(path, browser.encode(form) .. "&update=1", browser.htmx)
  end, function(total)
    return browser.post(path, browser.encode(browser.hidden(total, form)))
  end
end

-- play has one shopper after another go through some steps. Each step is given the page that the one before led to,
-- and returns a request. A shopper who ends on the goal, an order's page unless given, counts as a 201.
function browser.play(steps, goal, arrive)
  local step, following
  function request()
    if not following then
      browser.start()
      step, following = 1, steps[1]()
    end
    return following
  end
  function response(status, headers, body)
    following = browser.receive(status, headers)
    if following then
      status = 200
    elseif status == 200 and step < #steps then
      step = step + 1
      following = steps[step](body)
    elseif status == 200 then
      local path = browser.landed(goal or "^/orders/%d")
      status = path and 201 or 299 -- which fails the run
      if path and arrive then
        arrive(path)
      end
    end
    common.count(status)
  end
end

return browser
