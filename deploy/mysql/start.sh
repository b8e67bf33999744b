#!/usr/bin/env bash
# Runs one MySQL server, read-only, and creates its accounts the first time. Arguments go to mysqld.
#
#   MYSQL_DATA        its folder
#   MYSQL_SERVER_ID   a number that no other server has
#   MYSQL_SELF        host:port, as the others reach it
#   MYSQL_GROUP       host:port,host:port,... of its group, if it is in one
#   MYSQL_ROOT_PASSWORD, MYSQL_REPLICATION_PASSWORD, MYSQL_SHOP_PASSWORD
set -euo pipefail

# They go into SQL and URLs as they are, and replication takes no more than 32 characters.
for name in MYSQL_ROOT_PASSWORD MYSQL_REPLICATION_PASSWORD MYSQL_SHOP_PASSWORD; do
	if ! [[ ${!name:-} =~ ^[A-Za-z0-9_-]{16,32}$ ]]; then
		echo "$name must be 16 to 32 letters, digits, _ or -; make one with: openssl rand -hex 16" >&2
		exit 1
	fi
done

account=()
[ "$(id -u)" != 0 ] || account=(--user=root)

# Made under another name first, so that a start that is interrupted leaves no server without passwords.
if [ ! -d "$MYSQL_DATA/data" ]; then
	rm -rf "$MYSQL_DATA/new"
	(umask 077 && cat >"$MYSQL_DATA/accounts.sql") <<-SQL
		DROP USER root@localhost;
		CREATE USER root IDENTIFIED BY '$MYSQL_ROOT_PASSWORD';
		GRANT ALL ON *.* TO root WITH GRANT OPTION;
		CREATE USER replication IDENTIFIED BY '$MYSQL_REPLICATION_PASSWORD' REQUIRE SSL;
		GRANT REPLICATION SLAVE, CONNECTION_ADMIN, GROUP_REPLICATION_STREAM ON *.* TO replication;
		CREATE USER doorbuster IDENTIFIED BY '$MYSQL_SHOP_PASSWORD';
		GRANT ALL ON \`doorbuster%\`.* TO doorbuster;
		GRANT SELECT ON performance_schema.replication_group_members TO doorbuster;
	SQL
	mysqld --no-defaults "${account[@]}" --initialize-insecure --datadir="$MYSQL_DATA/new" --init-file="$MYSQL_DATA/accounts.sql"
	rm "$MYSQL_DATA/accounts.sql"
	mv "$MYSQL_DATA/new" "$MYSQL_DATA/data"
fi

group=()
[ -z "${MYSQL_GROUP:-}" ] || group=(
	--defaults-group-suffix=-group
	--group-replication-local-address="$MYSQL_SELF"
	--group-replication-group-seeds="$MYSQL_GROUP"
)

exec mysqld --defaults-file="$(dirname "$0")/my.cnf" "${group[@]}" "${account[@]}" \
	--datadir="$MYSQL_DATA/data" --socket="$MYSQL_DATA/socket" --server-id="$MYSQL_SERVER_ID" \
	--port="${MYSQL_SELF##*:}" --report-host="${MYSQL_SELF%:*}" "$@"
