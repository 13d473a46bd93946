#!/bin/sh
# duckdb_query.sh MANUAL: prints the query that the manual gives for DuckDB.
awk '
/^DuckDB:$/ { found = 1 }
found && /^```$/ { exit }
inside { print }
found && /^```sql$/ { inside = 1 }
END { exit !inside }' "$1"
