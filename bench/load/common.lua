-- What every load shares. A script requires this, and defines request().
-- Its arguments are the operator's key, the number of products, and then its own.

local common = {}
local threads = {}
local sent, run = 0, nil

statuses = {} -- global, so that done() can fetch it from each thread

function setup(thread)
  table.insert(threads, thread)
  thread:set("number", #threads)
end

function init(args)
  common.key, common.products = args[1], tonumber(args[2])
  common.args = { select(3, unpack(args)) }
  local random = assert(io.open("/dev/urandom", "rb"))
  local a, b, c, d = random:read(4):byte(1, 4)
  random:close()
  run = string.format("%02x%02x%02x%02x-%d", a, b, c, d, number)
  math.randomseed(number)
end

-- unique never repeats. It is in no order, as real keys and addresses are not.
function common.unique()
  sent = sent + 1
  return string.format("%08x-%s-%d", math.random(0, 0x7fffffff), run, sent)
end

-- post builds a request with a new idempotency key.
function common.post(path, token, body)
  return "POST /api/v1" .. path .. " HTTP/1.1\r\nHost: " .. wrk.headers["Host"]
    .. (token and "\r\nAuthorization: Bearer " .. token or "")
    .. "\r\nIdempotency-Key: " .. common.unique()
    .. "\r\nContent-Type: application/json\r\nContent-Length: " .. #body .. "\r\n\r\n" .. body
end

function common.count(status)
  statuses[status] = (statuses[status] or 0) + 1
end

response = common.count

function done(summary, latency)
  local totals, members = {}, {}
  for _, thread in ipairs(threads) do
    for status, n in pairs(thread:get("statuses")) do
      totals[status] = (totals[status] or 0) + n
    end
  end
  for status, n in pairs(totals) do
    table.insert(members, string.format('"%d":%d', status, n))
  end
  local e = summary.errors
  print(string.format('report {"took":%d,"p50":%d,"p99":%d,"failures":%d,"statuses":{%s}}', summary.duration,
    latency:percentile(50), latency:percentile(99), e.connect + e.read + e.write + e.timeout, table.concat(members, ",")))
end

return common
