package notify

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/redis/rueidis"

	"doorbuster/internal/cluster"
	"doorbuster/internal/shop"
)

const (
	streamName   = "events"
	streamLength = "100000" // entries, roughly

	// streamStep is how many entries go in one round trip. Shoppers' locks share
	// the connection and the deadline, and must not wait behind many more.
	streamStep = 256
)

// Stream appends events to the shop's Redis Stream, in order, and trims it.
func Stream(redis *cluster.Redis, events []shop.Announcement) error {
	key := redis.Key(streamName)
	bodies := make([][]byte, streamStep)
	for step := range slices.Chunk(events, streamStep) {
		for i := range step {
			var err error
			if bodies[i], err = json.Marshal(&step[i]); err != nil {
				return err
			}
		}
		err := redis.Do(func(ctx context.Context, client rueidis.Client) error {
			commands := make(rueidis.Commands, len(step))
			for i := range step {
				commands[i] = client.B().Xadd().Key(key).Maxlen().Almost().Threshold(streamLength).Id("*").FieldValue().
					FieldValue("id", step[i].ID).FieldValue("type", string(step[i].Type)).FieldValue("event", rueidis.BinaryString(bodies[i])).Build()
			}
			for _, result := range client.DoMulti(ctx, commands...) {
				if err := result.Error(); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
