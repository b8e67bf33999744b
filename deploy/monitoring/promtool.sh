#!/bin/sh
# Runs promtool: the one on PATH, or else Debian's. That package is only unpacked, since installing it would start a server.
set -eu
command -v promtool >/dev/null && exec promtool "$@"

folder="${XDG_CACHE_HOME:-$HOME/.cache}/doorbuster/prometheus"
if [ ! -x "$folder/usr/bin/promtool" ] && command -v apt-get >/dev/null; then
	mkdir -p "$folder"
	apt-cache show prometheus >/dev/null 2>&1 || apt-get update -qq || true
	(cd "$folder" && apt-get download -qq prometheus && dpkg -x prometheus_*.deb .) || true
fi
exec "$folder/usr/bin/promtool" "$@"
