#!/usr/bin/env bash
# Times a build of the standard game beside the yardstick, a plain scalar solver, on this machine.
#
#   benches/compare.sh [YARDSTICK] [MAX_TOTAL]
#
# Without MAX_TOTAL the whole game is solved, which needs 30 GB under TMPDIR; with it, the moving phase
# up to that many men. YARDSTICK is a program to use in place of benches/yardstick. MORRIS names the
# program to time; the default is a release build of this checkout.
set -euo pipefail
root=$(dirname "$0")/..
target=${CARGO_TARGET_DIR:-$root/target}
if [[ ${1:-} =~ ^[0-9]*$ ]]; then
  RUSTFLAGS='-C target-cpu=native' cargo build --quiet --release --locked \
    --manifest-path "$root/benches/yardstick/Cargo.toml" --target-dir "$target/yardstick"
  set -- "$target/yardstick/release/yardstick" "$@"
fi
yardstick=$1
total=${2:-}
if [ -z "${MORRIS:-}" ]; then
  cargo build --quiet --release --manifest-path "$root/Cargo.toml"
  MORRIS=$target/release/morris
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs a command in an empty folder of tables, and prints its wall, user and system seconds.
measure() {
  rm -rf "$scratch/tables"
  mkdir "$scratch/tables"
  local TIMEFORMAT='%R %U %S'
  { time "$@" >"$scratch/log" 2>&1; } 2>"$scratch/time" || { cat "$scratch/log" >&2; return 1; }
  cat "$scratch/time"
}

run_yardstick() {
  "$yardstick" moving "$scratch/tables" "${total:-18}" &&
    { [ -n "$total" ] || "$yardstick" placing "$scratch/tables"; }
}

report() {
  awk -v name="$1" -v times="$2" -v base="$base" 'BEGIN {
    split(times, t)
    split(base, b)
    ratio = (b[2] + b[3]) / (t[2] + t[3])
    printf "%-28s %8.1f s wall %8.1f s user %7.1f s system %6.1fx\n", name, t[1], t[2], t[3], ratio
  }'
}

# The first call may compile it.
"$yardstick" moving "$scratch" 6 >/dev/null 2>&1
base=$(measure run_yardstick)
report yardstick "$base"
for flags in "" --no-distances; do
  times=$(measure "$MORRIS" build --tables "$scratch/tables" $flags ${total:+--phase moving --max-total "$total"})
  report "morris build $flags" "$times"
done
