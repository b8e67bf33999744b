package cluster

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"time"

	"github.com/redis/rueidis"
	"golang.org/x/time/rate"
)

const (
	// CacheKeyBytes is the size of a Cache's key.
	CacheKeyBytes = 32

	// Anybody can ask for searches that nobody will repeat, so what a node stores is rationed.
	maxEntryBytes  = 1 << 20
	bytesPerSecond = 1 << 20
	bytesAtOnce    = 8 << 20
	keyOverhead    = 128

	// One node loads an entry while the others wait for it, up to loadWait.
	loadWait = 250 * time.Millisecond
	loadPoll = 10 * time.Millisecond
)

// A Cache shares values between nodes. It stands behind a cache in the process,
// which is all that is left without Redis. Entries are sealed: whoever can read
// Redis learns nothing from them, and whoever can write to it cannot forge one.
type Cache[T any] struct {
	redis  *Redis
	kind   string
	life   time.Duration
	seal   cipher.AEAD
	ration *rate.Limiter
}

// NewCache returns a cache whose entries live for about life. All nodes must give the same key.
func NewCache[T any](redis *Redis, kind string, life time.Duration, key []byte) (*Cache[T], error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	seal, err := cipher.NewGCMWithRandomNonce(block)
	return &Cache[T]{redis: redis, kind: kind, life: life, seal: seal, ration: rate.NewLimiter(bytesPerSecond, bytesAtOnce)}, err
}

// Get returns the entry for a name if usable accepts it; a nil usable accepts
// all. Otherwise it loads the value and shares it. The only errors are load's.
func (c *Cache[T]) Get(name string, usable func(T) bool, load func() (T, error)) (T, error) {
	if !c.redis.Up() {
		return load()
	}
	hash := sha256.Sum256([]byte(name))
	key := c.redis.Key(c.kind + ":" + hex.EncodeToString(hash[:16]))
	if value, ok := c.open(key, c.await(key)); ok && (usable == nil || usable(value)) {
		return value, nil
	}
	value, err := load()
	var entry []byte
	if err == nil {
		entry = c.close(key, value)
	}
	c.put(key, entry)
	return value, err
}

// await returns an entry, or nothing if the caller is to load it. An empty entry marks a load under way.
func (c *Cache[T]) await(key string) (entry []byte) {
	for began := time.Now(); ; time.Sleep(loadPoll) {
		var ours bool
		err := c.redis.Do(func(ctx context.Context, client rueidis.Client) (err error) {
			if entry, err = client.Do(ctx, client.B().Get().Key(key).Build()).AsBytes(); rueidis.IsRedisNil(err) {
				err = client.Do(ctx, client.B().Set().Key(key).Value("").Nx().Px(loadWait).Build()).Error()
				ours = err == nil
			}
			return err
		})
		if len(entry) > 0 || ours || err != nil && !rueidis.IsRedisNil(err) || time.Since(began) > loadWait {
			return entry
		}
	}
}

// put stores an entry or, given none, removes the mark of the load.
func (c *Cache[T]) put(key string, entry []byte) {
	_ = c.redis.Do(func(ctx context.Context, client rueidis.Client) error { // a failure costs another node one load
		if entry == nil {
			return client.Do(ctx, client.B().Del().Key(key).Build()).Error()
		}
		return client.Do(ctx, client.B().Set().Key(key).Value(rueidis.BinaryString(entry)).Px(jitter(c.life)).Build()).Error()
	})
}

// close returns a value's entry, or nil if it is not to be shared.
func (c *Cache[T]) close(key string, value T) []byte {
	var plain bytes.Buffer
	err := gob.NewEncoder(&plain).Encode(value)
	if err != nil || plain.Len() > maxEntryBytes || !c.ration.AllowN(time.Now(), keyOverhead+plain.Len()) {
		return nil
	}
	return c.seal.Seal(nil, nil, plain.Bytes(), []byte(key))
}

func (c *Cache[T]) open(key string, entry []byte) (value T, ok bool) {
	plain, err := c.seal.Open(nil, nil, entry, []byte(key))
	ok = err == nil && gob.NewDecoder(bytes.NewReader(plain)).Decode(&value) == nil
	return value, ok
}
