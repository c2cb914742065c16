# shellcheck shell=sh disable=SC2086,SC2154
# What the start scripts of a checkout and of the archive share. Each sets $home, $bin and $built,
# the file that a build writes last, reads this, and calls start.

fail() {
  echo "belfry: $1" >&2
  exit 1
}

java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") ||
  fail "no java was found. Install JDK 17 or later, or set JAVA_HOME."
jdk=$(readlink -f "$java")
version=$(sed -n 's/^JAVA_VERSION="\([0-9.]*\).*/\1/p' "${jdk%/*}/../release" 2>/dev/null) || version=
version=${version:-17}
[ "${version%%.*}" -ge 17 ] || fail "$java is Java $version. Belfry needs 17 or later."

# Under the C locale the JVM cannot read arguments or file names beyond ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac

set_up=
if [ "${version%%.*}" -ge 23 ]; then
  # Felix reads Unsafe and JLine calls the terminal driver; each would print a warning.
  set_up="--sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED"
fi
if grep -qs '\[madvise\]' /sys/kernel/mm/transparent_hugepage/enabled; then
  set_up="$set_up -XX:+UseTransparentHugePages"
fi

# Whether a command line may need Felix, whose start takes most of a short run. In doubt it does.
needs_felix() {
  data=belfry-data verb='' commands=''
  while [ $# -gt 0 ]; do
    case $#:$1 in
      *:sql) verb=sql ;;
      1:--data | 1:--format | 1:-c) return 0 ;;
      *:--data) data=$2 && shift ;;
      *:--data=*) data=${1#*=} ;;
      *:--format) shift ;;
      *:--format=*) ;;
      *:-c) commands="$commands$2
" && shift ;;
      *) return 0 ;;
    esac
    shift
  done
  [ "${BELFRY_FELIX:-}" = always ] || [ -z "$commands" ] || is_more_than_data "$data" ||
    { [ -z "$verb" ] && ! are_data_commands "$commands"; }
}

# Whether a directory has a holder, settings, bundles or a cluster.
is_more_than_data() {
  case $1 in *[!.]/..*) return 0 ;; esac # Java drops what the system would follow
  for file in "$1"/belfry.owner "$1"/belfry.shell/* "$1"/belfry.properties "$1"/belfry.settings \
    "$1"/belfry.container/* "$1"/deploy/* "$1"/cluster; do
    if [ -e "$file" ]; then return 0; fi
  done
  return 1
}

# Whether each line has only such commands, with words in which Gogo finds nothing to run.
are_data_commands() {
  word="[[:alnum:]_.,:/@+~-][[:alnum:]_.,:/@+~=-]*|\"[^\"\$\`\\\\]*\"|'[^'\\\\]*'"
  call=" *(belfry:sql|(table|index|channel):[a-z]+)( +($word))* *"
  ! printf %s "$1" | grep -qavxE "($call(;$call)*;? *)?"
}

launch() {
  "$java" "@$bin/jvm.options" $set_up -cp "$class_path" "$@"
}

# Saves the classes that a run loads, so that later ones map them instead of parsing them.
share_classes() {
  scratch=$(mktemp -d)
  printf 'id,name,born\n1,Ada,1815-12-10\n' >"$scratch/people.csv"
  set -- dev.belfry.launcher.Main --data "$scratch/data" -c
  { # The first run makes data for the second to recover.
    launch -XX:TieredStopAtLevel=1 "$@" 'table:create old id:int4' &&
      launch -XX:TieredStopAtLevel=1 "-XX:ArchiveClassesAtExit=$classes.$$" "$@" "
        table:import people '$scratch/people.csv'; table:list; index:scan people id=1 --format csv
        belfry:sql 'CREATE TABLE t (id serial PRIMARY KEY, note text)'
        belfry:sql 'INSERT INTO t (note) SELECT lower(name) FROM people; UPDATE t SET note = NULL'
        belfry:sql 'SELECT note, count(*) FROM t JOIN people USING (id) GROUP BY 1 ORDER BY 2'
        belfry:sql 'DELETE FROM t WHERE id = 1; SELECT 1' --format json; plugin:list"
  } >/dev/null 2>&1 </dev/null || :
  rm -rf "$scratch"
  # An empty archive records that this JVM cannot make one.
  touch "$classes.$$" && mv -f "$classes.$$" "$classes"
}

has_classes() {
  [ -f "$classes" ] && [ -z "$(find "$built" -newer "$classes")" ]
}

start() {
  class_path="$home/lib/*"
  # An archive is of use only to the JDK that made it, and only until the jars are moved.
  stamp=$(printf %s "$jdk $home" | cksum)
  classes=$home/classes-$version-${stamp%% *}.jsa
  if ! needs_felix "$@"; then
    for jar in "$home"/bundles/belfry-*.jar "$home"/bundles/netty-*.jar; do
      class_path=$class_path:$jar
    done
    for name in guava failureaccess jackson-core fastcsv icu4j picocli jline \
      org.apache.felix.gogo.runtime org.apache.felix.gogo.jline; do
      class_path=$class_path:$home/bundles/$name.jar
    done
    classes=${classes%.jsa}-without-felix.jsa
    set_up="$set_up -Dbelfry.felix=false"
  fi

  sharing=-XX:SharedArchiveFile=$classes
  if ! has_classes; then
    case ${BELFRY_BUILD:-}:${1:-} in
      never:* | *:classpath | *:new-plugin | *:help | *:--help | *:-h) sharing= ;;
      *) if [ -w "$home" ]; then share_classes; else sharing=; fi ;;
    esac
  fi
  [ -n "$sharing" ] && [ -s "$classes" ] || sharing=-Xshare:auto
  set -f
  exec "$java" "@$bin/jvm.options" $set_up "$sharing" '-Xlog:cds*=off' ${JAVA_OPTS:-} \
    -cp "$class_path" dev.belfry.launcher.Main "$@"
}
