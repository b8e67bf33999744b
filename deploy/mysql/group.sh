#!/usr/bin/env bash
# Forms the group in MYSQL_GROUP, and brings back members that have left it. Run one copy, for as long as the group.
# Elections are the group's own and do not need it. It takes the variables of start.sh.
set -uo pipefail
source "$(dirname "$0")/client.sh"
IFS=, read -ra members <<<"$MYSQL_GROUP"

start="START GROUP_REPLICATION USER = 'replication', PASSWORD = '$MYSQL_REPLICATION_PASSWORD'"

join() {
	echo "$1 joins the group"
	sql "$1" "STOP GROUP_REPLICATION; SET GLOBAL group_replication_bootstrap_group = OFF; $start"
}

# Only a member that has all that the others have may start the group, or orders would be lost.
bootstrap() {
	local first other
	for first in "${members[@]}"; do
		for other in "${members[@]}"; do
			has_all_of "$first" "$other" || continue 2
		done
		echo "$first starts the group"
		sql "$first" "STOP GROUP_REPLICATION; SET GLOBAL group_replication_bootstrap_group = ON; $start;
			SET GLOBAL group_replication_bootstrap_group = OFF"
		return
	done
	echo "no member has every transaction, so the group is not started" >&2
}

while :; do
	online=0 outside=()
	for member in "${members[@]}"; do
		case $(sql "$member" "SELECT COALESCE(MAX(member_state), 'OFFLINE') FROM performance_schema.replication_group_members
			WHERE member_id = @@server_uuid" 2>/dev/null) in
		ONLINE) online=$((online + 1)) ;;
		OFFLINE | ERROR) outside+=("$member") ;;
		esac
	done

	# A member that does not answer may be serving, or hold the newest orders: a new group waits for all of them.
	if [ ${#outside[@]} = ${#members[@]} ]; then
		bootstrap
	elif [ $online != 0 ]; then
		for member in "${outside[@]}"; do join "$member"; done
	fi
	sleep 1
done
