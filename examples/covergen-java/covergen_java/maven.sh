# Runs Maven offline. Usage: maven.sh mvn ARGUMENT...

# Java ignores TMPDIR. The other two options make a short-lived JVM start sooner.
export JAVA_TOOL_OPTIONS="\"-Djava.io.tmpdir=$TMPDIR\" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC $JAVA_TOOL_OPTIONS"

# The sandbox hides settings.xml, so Maven must not ask which mirror each artifact came from.
# A failing case must not stop the build before the coverage report.
exec "$@" --batch-mode --quiet --offline \
  "-Dmaven.repo.local=$MAVEN_REPOSITORY" \
  -Daether.enhancedLocalRepository.trackingFilename=untracked \
  -Dmaven.test.failure.ignore=true -DtrimStackTrace=false
