-- Gets each path in the list once. If they run out, the 404 fails the run.
local common = require("common")

function request()
  return common.get(common.line() or "/the-list-ran-out")
end
