package cluster

import (
	"context"
	"encoding/hex"
	"errors"
	"strconv"
	"time"

	"github.com/redis/rueidis"

	"doorbuster/internal/guard"
)

// countStep is how many keys go in one round trip, which shoppers' locks may wait behind.
const countStep = 256

// A key's time to live is its timer, so nodes need not agree on the time, and nothing is left behind.
const addUse = `
local left = redis.call('PTTL', KEYS[1])
if left <= 0 then left = tonumber(ARGV[2]) end
left = math.max(1, math.min(left + ARGV[3], tonumber(ARGV[4])))
local count = redis.call('INCRBY', KEYS[1], ARGV[1])
redis.call('PEXPIRE', KEYS[1], left)
return {count, left}`

// ThrottleCounts add up what the throttles of all nodes have counted.
type ThrottleCounts struct {
	redis  *Redis
	script *rueidis.Lua
}

// NewThrottleCounts takes a Redis that may be nil.
func NewThrottleCounts(redis *Redis) ThrottleCounts {
	return ThrottleCounts{redis, rueidis.NewLuaScript(addUse)}
}

// Add returns the total of each use's key. It is for [guard.Throttle.Share].
func (t ThrottleCounts) Add(throttle string, uses []guard.Use) (totals []guard.Total, err error) {
	millis := func(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }
	for err == nil && len(totals) < len(uses) {
		err = t.redis.Do(func(ctx context.Context, client rueidis.Client) error {
			var calls []rueidis.LuaExec
			for _, use := range uses[len(totals):min(len(totals)+countStep, len(uses))] {
				calls = append(calls, rueidis.LuaExec{
					Keys: []string{t.redis.Key("throttle:" + throttle + ":" + hex.EncodeToString(use.Key[:]))},
					Args: []string{strconv.Itoa(use.Count), millis(use.Start), millis(use.Extend), millis(use.Longest)},
				})
			}
			for _, result := range t.script.ExecMulti(ctx, client, calls...) {
				pair, err := result.AsIntSlice()
				if err != nil {
					return err
				} else if len(pair) != 2 {
					return errors.New("a throttle's script gave a strange answer")
				}
				totals = append(totals, guard.Total{Count: int(pair[0]), Left: time.Duration(pair[1]) * time.Millisecond})
			}
			return nil
		})
	}
	return totals, err
}
