-- Sends each signed event in the list once. If they run out, the 401 fails the run.
local common = require("common")
local ending

function request()
  ending = ending or common.line()
  local signature, start = (common.line() or "none {"):match("^(%S+) (.*)")
  return wrk.format("POST", "/api/v1/stripe/webhook",
    { ["Stripe-Signature"] = signature, ["Content-Type"] = "application/json" }, start .. ending)
end
