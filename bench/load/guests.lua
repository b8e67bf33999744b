-- Fills the list with guests' tokens.
local common = require("common")
local list

function request()
  return common.post("/sessions", nil, "{}")
end

function response(status, _, body)
  common.count(status)
  list = list or assert(io.open(common.file, "w"))
  list:write(common.token(body), "\n")
  list:flush()
end
