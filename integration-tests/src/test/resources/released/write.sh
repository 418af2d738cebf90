#!/usr/bin/env bash
# Writes a small made-up store with a release of Cistern, and records that release's answers.
#
#   datefudge 2024-08-01 write.sh BUILT_CHECKOUT ARCHIVE.tar.gz
#
# The early clock keeps the store's arrival times in the past of every machine that tests it.
set -euo pipefail

release=$(realpath "$1")
archive=$(realpath "$2")
program=$(realpath "$(dirname "$0")/../../java/io/cistern/released/LibraryUser.java")
# The store records where imported files were, so that is a place which says nothing of a machine.
work=/tmp/cistern-sample
mkdir "$work"
cd "$work"
export CISTERN_DATA=$work/store CISTERN_CLASS_CACHE=off CISTERN_LOG_DIR=$work/log
export CISTERN_OPTS='-XX:TieredStopAtLevel=1 -Duser.name=cistern' HADOOP_USER_NAME=cistern
zone=--zone=Europe/Madrid

# Exit status 3 is a run with a held account.
cistern() { "$release/scripts/cistern" "$@" || (($? == 3)); }

library() {
  java "@$release/conf/jvm.options" -XX:TieredStopAtLevel=1 -Dfile.encoding=UTF-8 \
    -Dlog4j.configuration=io/cistern/cli/log4j.properties \
    -cp "$release/target/launch/current/lib/*" "$program" "$1" "$CISTERN_DATA"
}

start() {
  : >host.log
  "$release/scripts/cistern" start --foreground -Dcistern.pack.interval=PT0S >>host.log 2>&1 &
  host=$!
  until grep -q 'is running' host.log; do
    kill -0 "$host"
    sleep 0.2
  done
}

crash() {
  kill -9 "$host"
  wait "$host" || true
}

now() { date -u +%FT%T.%3NZ; }

# Records a command's arguments, one on a line, with its output and its exit status.
asked=100
ask() {
  local file=answers/$group/$((asked += 1)) status=0
  mkdir -p "answers/$group"
  printf '%s\n' "$@" --format=csv >"$file.arguments"
  "$release/scripts/cistern" "$@" --format=csv >"$file.csv" || status=$?
  echo "$status" >"$file.status"
}

# May and June 2024, four readings a day. Sensor m2 has a short gap and m5 a long one.
awk 'BEGIN {
  print "sensor,time,liters,psi"
  for (m = 1; m <= 6; m++) for (n = 0; n < 63 * 4; n++) {
    day = int(n / 4)
    date = day == 0 ? "04-30" : day <= 31 ? sprintf("05-%02d", day) : day <= 61 ? sprintf("06-%02d", day - 31) : "07-01"
    liters = 40 + (n * 37 + m * 101) % 1130 / 10
    register += liters
    if ((m == 2 && n >= 150 && n < 156) || (m == 5 && n >= 140 && n < 220)) continue
    printf "m%d,2024-%sT%02d:00:00Z,%.1f,%.1f\n", m, date, n % 4 * 6, m == 3 ? register % 20000 : liters, 55 + n % 9
  }
}' >readings.csv
cat >accounts.csv <<'EOF'
account_id,billing_name,sensor_ids,tariff,class,meter_size
A-1,Household 1,m1,town,RESIDENTIAL_SINGLE,15mm
A-2,Household 2,m2,town,RESIDENTIAL_SINGLE,15mm
A-3,Household 3,m3,town,RESIDENTIAL_SINGLE,20mm
A-4,Household 4,,town,RESIDENTIAL_SINGLE,15mm
A-5,Household 5,m5,town,RESIDENTIAL_SINGLE,15mm
A-6,Household 6,m6,town,RESIDENTIAL_SINGLE,15mm
A-7,Household 7,,town,RESIDENTIAL_SINGLE,15mm
EOF
cat >meters.csv <<'EOF'
sensor_id,kind,wraps_at,account_id,from,to
m3,register,20000,,,
m4,interval,,A-4,,2024-06-16
m4,interval,,A-7,2024-06-16,
EOF
cat >town.owrs <<'EOF'
metadata:
  utility_name: Sample Town Water
  effective_date: 2024-01-01
  bill_frequency: monthly
  bill_unit: kilolitre
rate_structure:
  RESIDENTIAL_SINGLE:
    service_charge:
      depends_on: meter_size
      values: {15mm: 11.50, 20mm: 16.25}
    tier_starts: [0, 6, 11]
    tier_prices: [1.20, 1.85, 2.90]
    commodity_charge: Tiered
    bill: service_charge+commodity_charge
EOF
sed 's/2024-01-01/2024-06-11/; s/1\.85/2.05/' town.owrs >dearer.owrs
cat >datastream.yaml <<'EOF'
id: mains
unit: L
configs:
  - {ends_before: 2024-06-01T00:00:00Z, source: {container: READING_m1, column: liters}}
  - {begins_at: 2024-06-01T00:00:00Z, source: {container: READING_m2, column: liters}, evaluate: v * 2}
EOF
cat >annotations.yaml <<'EOF'
- {id: over-reading, datastreams: ["READING_m6#liters"], begins_at: 2024-06-03T00:00:00Z,
   ends_before: 2024-06-10T00:00:00Z, evaluate: v * 0.9, flags: [drift]}
- {id: flushing, datastreams: [mains], begins_at: 2024-05-30T00:00:00Z, exclude: true}
EOF
correction() { printf 'sensor,time,liters\nm1,2024-06-05T06:00:00Z,%s\n' "$1" >"correction-$1.csv"; }
correction 700
correction 450
correction 1200

start
trap 'kill "$host" 2>/dev/null || true; rm -rf "$work"' EXIT
cistern import readings.csv
cistern accounts import accounts.csv
cistern meters import meters.csv
cistern tariff add town town.owrs
cistern tariff add town dearer.owrs
cistern datastream put datastream.yaml
library first
cistern bill --period 2024-05 "$zone"
cistern bill --period 2024-06 "$zone"
first=$(now)
cistern import correction-700.csv
cistern annotation put annotations.yaml
cistern bill --period 2024-06 "$zone"
cistern pack
second=$(now)
cistern import correction-450.csv
cistern annotation disable flushing
sed 's/Household 2/Household Two/' accounts.csv >renamed.csv
cistern accounts import renamed.csv
library second
cistern bill --period 2024-06 "$zone"
cistern backup backup
# The crash leaves this reading in HBase's log alone.
cistern import correction-700.csv --namespace unflushed
crash
mkdir kept
cp -a store backup correction-1200.csv kept
rm -r kept/store/.run

start
group=unflushed
ask export --namespace unflushed

group=reads
ask containers
ask containers describe EVENTS
ask imports
ask imports --sensor m1 --at 2024-06-05T06:00:00Z
for name in 'READING_*' LIVE FAST EVENTS VALVES ACCOUNTS METERS; do ask export "$name"; done
ask query "SELECT container, COUNT(*), SUM(liters), MIN(psi) FROM READING_* GROUP BY container ORDER BY container"
ask query "SELECT SUM(liters) FROM READING_m1 GROUP BY WEEK IN 'Europe/Madrid'"
ask query "SELECT id FROM VALVES WHERE zone = 'north'"
ask query "SELECT account_id, status, liters, total, revision FROM BILLS ORDER BY 1, 2, 3, 4, 5"
for time in "$first" "$second"; do
  ask export --sensor m1 --as-of "$time"
  ask query "SELECT account_id, billing_name FROM ACCOUNTS" --as-of "$time"
  ask datapoints mains --as-of "$time"
done
ask datapoints mains
ask datapoints 'READING_m6#liters'
ask annotation history flushing
ask tariff list
ask bills
ask bills --revisions
ask bills --held
ask bills --runs
ask export --bills
for account in A-1 A-2 A-3 A-4 A-5 A-6 A-7; do ask explain "$account"; done
ask explain A-1 --revision 1
ask explain A-1 --revision 2 --readings
ask explain A-6 --readings
ask explain A-3 --period 2024-05
library read >answers/library.txt

group=verify
ask verify

# Work goes on: billing again changes nothing, and a correction gives the next revision.
group=work
ask bill --period 2024-06 "$zone"
ask import correction-1200.csv
ask bill --period 2024-06 "$zone"
ask bills --revisions
crash

mv answers kept
tar -C kept --sort=name --owner=0 --group=0 --numeric-owner -czf "$archive" .
