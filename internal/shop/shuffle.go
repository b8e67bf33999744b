package shop

// shuffled is where x lands when 0 to n-1 are shuffled by a seed. It needs no
// table, so any node finds any ticket's position from the room's row alone.
//
// This is the swap-or-not shuffle of Hoang, Morris and Rogaway: each round
// pairs the numbers up at random, and tosses a coin for each pair. Stored rooms
// depend on every detail of it.
func shuffled(x, n, seed uint64) uint64 {
	const rounds = 64
	for range rounds {
		seed += 0x9e3779b97f4a7c15
		key := mix(seed)
		partner := (key%n + n - x) % n
		if mix(key^max(x, partner))&1 == 1 {
			x = partner
		}
	}
	return x
}

// mix is the output function of SplitMix64.
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
