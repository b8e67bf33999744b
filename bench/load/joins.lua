-- Each guest in the list joins the queue. If they run out, the 401 fails the run.
local common = require("common")
local path

function request()
  path = path or "/sales/" .. assert(io.open(common.file .. ".sale")):read() .. "/queue"
  return common.post(path, common.line(), "{}")
end
