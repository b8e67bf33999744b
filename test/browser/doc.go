// Package browser tests the storefront and the console in Chromium, against the real binary.
// With DOORBUSTER_TEST_SHOTS=DIR it also saves a picture of each page at phone and desktop width.
package browser
