package machine

import "golang.org/x/sys/windows"

// FreeBytes is how much this process could still write to a folder's disk.
func FreeBytes(folder string) (int64, error) {
	name, err := windows.UTF16PtrFromString(folder)
	if err != nil {
		return 0, err
	}
	var free uint64
	err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	return int64(free), err
}

// OpenFiles is how many files and connections this process may have open.
func OpenFiles() (uint64, error) { return 1 << 24, nil }

// Windows cannot sync a folder: NTFS journals the rename.
func syncFolder(string) error { return nil }
