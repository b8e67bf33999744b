package main

import "runtime"

// heapFloor is how much may be allocated between two collections, at least.
const heapFloor = 32 << 20

// floorHeap makes the garbage collector run less often, until release is called.
// A shop's live heap is a few MiB, so under load it would run many times a
// second, and scan every connection's stack each time. Raising GOGC instead
// would also multiply a heap that is already large. The block is never touched,
// so it takes no real memory itself.
func floorHeap() (release func()) {
	block := make([]byte, heapFloor)
	return func() { runtime.KeepAlive(block) }
}
