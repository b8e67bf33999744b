#!/usr/bin/env bash
# Runs a primary with one asynchronous replica. It takes the passwords of start.sh, and servers as host:port.
#
#   pair.sh form PRIMARY REPLICA   pair two empty servers; leaves others as they are
#   pair.sh promote NEW OLD        make NEW the primary
#   pair.sh follow HOST PRIMARY    make HOST a replica
set -euo pipefail
source "$(dirname "$0")/client.sh"

fail() {
	echo "$1" >&2
	exit 1
}

form() {
	until sql "$1" "DO 1" 2>/dev/null && sql "$2" "DO 1" 2>/dev/null; do sleep 0.5; done
	if [ -z "$(sql "$1" "SELECT @@gtid_executed")$(sql "$2" "SELECT @@gtid_executed")" ]; then
		follow "$2" "$1"
		sql "$1" "SET GLOBAL read_only = OFF"
	fi
}

promote() {
	local wanted
	if sql "$2" "DO 1"; then
		wanted=$(sql "$2" "SET GLOBAL super_read_only = ON; SELECT @@gtid_executed")
	else
		echo "$2 does not answer: what it had not yet sent to $1 is lost" >&2
		sql "$1" "STOP REPLICA IO_THREAD"
		wanted=$(transactions "$1")
	fi
	[ "$(sql "$1" "SELECT WAIT_FOR_EXECUTED_GTID_SET('$wanted', 60)")" = 0 ] ||
		fail "$1 has not caught up after 60 s, and is not promoted; see SHOW REPLICA STATUS there"
	sql "$1" "STOP REPLICA; RESET REPLICA ALL; SET GLOBAL read_only = OFF"
	echo "$1 is the primary"
}

follow() {
	[ "$(sql "$1" "SELECT @@read_only")" = 1 ] || fail "$1 takes writes; first run: pair.sh promote $2 $1"
	has_all_of "$2" "$1" || fail "$1 has transactions that $2 lacks; save the orders in them, then rebuild $1 from a backup of $2"
	sql "$1" "STOP REPLICA;
		CHANGE REPLICATION SOURCE TO SOURCE_HOST = '${2%:*}', SOURCE_PORT = ${2##*:}, SOURCE_AUTO_POSITION = 1, SOURCE_SSL = 1,
			SOURCE_USER = 'replication', SOURCE_PASSWORD = '$MYSQL_REPLICATION_PASSWORD',
			SOURCE_CONNECT_RETRY = 1, SOURCE_RETRY_COUNT = 1000000;
		START REPLICA"
	echo "$1 follows $2"
}

case $#:${1:-} in
3:form | 3:promote | 3:follow) "$@" ;;
*) fail "usage: pair.sh form|promote|follow HOST:PORT HOST:PORT" ;;
esac
