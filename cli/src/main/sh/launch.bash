# shellcheck shell=bash
# Starts the JVM for the kmr script of a checkout or of an archive, which sources this file.
# JAVA_HOME chooses the JDK, and JAVA_OPTS adds options for it, such as -Xmx2g.

die() {
  echo "kmr: $1" >&2
  exit 2
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" >/dev/null || die "Java 17 or newer is needed, and $java was not found."

# Java takes the encoding of file names from the locale, and in the C locale loses all but ASCII.
[[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8

# Writes a small pipeline with the usual kinds of job: Java, a script, and that script's next night.
# write_rehearsal FOLDER
write_rehearsal() {
  local head=$'apiVersion: kubemapreduce.io/v1alpha1\nkind: MapReduceJob'
  local nightly='streaming: {mapper: cat, aggregate: sum}, incremental: true, output: {path: sums, mode: replace}'
  printf 'word\t1\n' | tee "$1/a" >"$1/b"
  cat >"$1/jobs.yaml" <<END
$head
metadata: {name: java}
spec: {input: {paths: [a]}, java: {class: io.kubemapreduce.examples.WordCount}, reduce: {partitions: 2}, output: {path: counts}}
---
$head
metadata: {name: first}
spec: {input: {paths: [a]}, $nightly}
---
$head
metadata: {name: second}
spec: {after: [first], input: {paths: [a, b]}, $nightly}
END
}

# launch JAR_FOLDER HADOOP_FOLDER [ARGUMENT]...
launch() {
  local jar=$1/kmr-cli.jar class_cache=$1/classes.jsa
  local options=("-Dkmr.examplesJar=$1/jobs/kmr-examples.jar" "-Dkmr.hadoopLibrary=$2" -XX:-UsePerfData)
  shift 2
  [[ -t 2 ]] && options+=(-Dkmr.terminal=true)

  # docs/performance.md gives the reasons for these settings. The JVM refuses a second choice of collector.
  local given="${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}"
  if [[ ! $given =~ \+Use[[:alnum:]]+GC ]]; then
    options+=(-XX:+UseSerialGC -XX:PretenureSizeThreshold=128k)
    [[ $given =~ -Xmx[0-9]{1,2}[mM] ]] || options+=(-XX:MaxNewSize=32m)
  fi
  options+=(-XX:Tier4InvocationThreshold=30000 -XX:Tier4MinInvocationThreshold=4000
    -XX:Tier4CompileThreshold=60000 -XX:Tier4BackEdgeThreshold=200000
    -XX:CompileCommand=quiet '-XX:CompileCommand=CompileThresholdScaling,com.sun.crypto.provider.*::*,0.002'
    '-XX:CompileCommand=dontinline,*.ExternalSorter::addFullBatch')
  [[ -e /sys/kernel/mm/transparent_hugepage ]] && options+=(-XX:+UseTransparentHugePages)

  # Loading classes is most of a small job's time, so one run saves them for all later ones.
  # The JVM goes on without a cache that does not fit it.
  if [[ ! $class_cache -nt $jar && -w ${jar%/*} ]]; then
    local trial
    trial=$(mktemp -d "$class_cache.XXXXXX")
    write_rehearsal "$trial"
    "$java" "${options[@]}" "-XX:ArchiveClassesAtExit=$trial/cache" -jar "$jar" \
      run "$trial/jobs.yaml" &>/dev/null </dev/null || : >>"$trial/cache"
    mv -f "$trial/cache" "$class_cache" || true
    rm -rf "$trial"
  fi
  options+=("-XX:SharedArchiveFile=$class_cache" '-Xlog:cds*=off')

  local user_options
  read -ra user_options <<<"${JAVA_OPTS:-}"
  exec "$java" "${options[@]}" ${user_options[@]+"${user_options[@]}"} -jar "$jar" "$@"
}
