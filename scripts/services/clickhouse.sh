# shellcheck shell=bash
# ClickHouse: the engine from its makers' npm package, behind a bridge to its HTTP interface. Tests
# share one, and those that kill or freeze it start their own.

if [[ -z ${DOGEAR_TEST_CHDB+set} ]]; then
	chdb=chdb@3.4.0
	export DOGEAR_TEST_CHDB=$cache/$chdb
	advice="install Node.js 20 or later, with npm, or set DOGEAR_TEST_CHDB to nothing"
	if [[ ! -d $DOGEAR_TEST_CHDB ]]; then
		say "installing $chdb in $cache"
		mkdir -p "$cache"
		partial=$(mktemp -d "$cache/chdb.XXXXXX")
		npm install --prefix "$partial" --no-audit --no-fund --ignore-scripts "$chdb" </dev/null >&2 || die "$advice"
		# Another run may have been faster.
		mv -T "$partial" "$DOGEAR_TEST_CHDB" || rm -rf "$partial"
	fi
	make -s -C "$scripts/.." web/node_modules </dev/null >&2 || die "$advice"
fi

[[ -z ${DOGEAR_TEST_CLICKHOUSE_URL+set} && -n $DOGEAR_TEST_CHDB ]] || return 0

# It syncs each part that it writes, which only a benchmark needs to wait for.
clickhouse_home=${TMPDIR:-/tmp}
if [[ -z ${DOGEAR_TEST_DURABLE-} ]] && (($(df -Pk /dev/shm 2>/dev/null | awk 'NR == 2 { print $4 }') + 0 > 2000000)); then
	clickhouse_home=/dev/shm
fi
clickhouse_dir=$(mktemp -d "$clickhouse_home/dogear-clickhouse.XXXXXX")
"$scripts/clickhouse-bridge" "$clickhouse_dir/data" </dev/null >"$clickhouse_dir/url" 2>"$clickhouse_dir/log" 9>&- &
# shellcheck disable=SC2016
at_exit as_self sh -c 'kill -9 "$1"; sleep 0.2; rm -rf "$2"' stop $! "$clickhouse_dir"
disown

deadline=$((SECONDS + 60))
until [[ -s $clickhouse_dir/url ]]; do
	if ((SECONDS > deadline)); then
		tail "$clickhouse_dir/log" >&2
		die "the server for DOGEAR_TEST_CLICKHOUSE_URL did not start"
	fi
	sleep 0.05
done
DOGEAR_TEST_CLICKHOUSE_URL=$(<"$clickhouse_dir/url")
export DOGEAR_TEST_CLICKHOUSE_URL
