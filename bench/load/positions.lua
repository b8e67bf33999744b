-- The guests who have joined ask where they are, in turn.
local common = require("common")
local waiting, requests, at = 200000, nil, 0

function request()
  if not requests then
    local path = "/sales/" .. assert(io.open(common.file .. ".sale")):read() .. "/queue"
    local tokens = io.lines(common.file)
    tokens() -- wrk builds its first request only to check it, so this guest never joined
    requests = {}
    for i = 1, waiting do
      requests[i] = common.get(path, tokens())
    end
  end
  at = at % waiting + 1
  return requests[at]
end
