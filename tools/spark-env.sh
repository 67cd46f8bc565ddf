#!/bin/sh
# Makes a conda environment for Spark in the given folder, unless that has pyspark already.
set -eu

folder=${1:?usage: $0 FOLDER}
packages="python=3.13 pyspark=4.1.2 pyarrow=25 pandas=3.0"

# Spark 4.1 runs on these two versions.
has_java() {
    "${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | grep -Eq 'version "(17|21)[."]'
}

if [ -x "$folder/bin/python" ] && [ -x "$folder/bin/spark-submit" ]; then
    if [ -x "$folder/bin/java" ] || has_java; then
        exit 0
    fi
    echo "Spark needs Java 17 or 21. Install one, or remove $folder to have it made anew." >&2
    exit 1
fi
if [ -e "$folder" ]; then
    echo "$folder has no bin/python or no bin/spark-submit. Install pyspark, pyarrow and pandas" \
        "there, or remove it to have it made anew." >&2
    exit 1
fi

has_java || packages="$packages openjdk=17"
# shellcheck disable=SC2086 # one word for each package
"$(dirname "$0")/conda-env.sh" "$folder" $packages && exit 0
echo "You can also set SPARK_ENV to an environment that has pyspark, pyarrow and pandas." >&2
exit 1
