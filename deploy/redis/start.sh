#!/bin/sh
# start.sh redis|sentinel runs one server. Further arguments go to redis-server.
#
#   REDIS_DATA       its folder
#   REDIS_SELF       ip:port, as the others reach it
#   REDIS_MASTER     ip:port of the first master
#   REDIS_PASSWORD
set -eu
role=$1
shift
config=$REDIS_DATA/$role.conf
master="${REDIS_MASTER%:*} ${REDIS_MASTER##*:}"
: "${REDIS_PASSWORD:?make one with: openssl rand -hex 16}"

# Sentinel records each failover in this copy and in the servers', so a restart must not replace it.
if [ ! -f "$config" ]; then
	umask 077
	{
		echo "dir \"$REDIS_DATA\""
		echo "port ${REDIS_SELF##*:}"
		echo "requirepass \"$REDIS_PASSWORD\""
		if [ "$role" = sentinel ]; then
			echo "sentinel monitor doorbuster $master 2"
			echo "sentinel announce-ip ${REDIS_SELF%:*}"
			echo "sentinel auth-pass doorbuster \"$REDIS_PASSWORD\""
		else
			echo "replica-announce-ip ${REDIS_SELF%:*}"
			echo "masterauth \"$REDIS_PASSWORD\""
			[ "$REDIS_SELF" = "$REDIS_MASTER" ] || echo "replicaof $master"
		fi
		cat "$(dirname "$0")/$role.conf"
	} >"$config"
fi

[ "$role" != sentinel ] || set -- --sentinel "$@"
exec redis-server "$config" "$@"
