// Package deploy holds the files that run Doorbuster on several machines. It
// embeds those of the servers, so that the local topology runs the same ones.
package deploy

import "embed"

// Files is the configuration and scripts of Nginx, MySQL, Redis and Keepalived.
//
//go:embed nginx mysql redis keepalived
var Files embed.FS
