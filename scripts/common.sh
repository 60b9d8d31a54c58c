# Shared by the scripts. It moves to the project's root.
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# No script may query the metadata service of the machine that it runs on.
export AWS_EC2_METADATA_DISABLED=true

core_packages=(ninja-build libboost-dev librange-v3-dev libfmt-dev libfast-float-dev
  libxxhash-dev)
feature_packages=(libisal-dev libzstd-dev libpcre2-dev libcctz-dev tzdata libcurl4-openssl-dev
  libsimdjson-dev)
test_packages=("${core_packages[@]}" "${feature_packages[@]}" catch2 gzip zstd git pkgconf bsdutils bindfs strace)

# Installs the Debian packages that are missing. On other systems, CMake finds or fetches libraries.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing the Debian packages that are missing: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Clang and clang-tidy allocate with malloc, and run about an eighth faster on huge pages.
with_huge_pages=(env GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864)

# Prints the flag that makes Clang use the standard library of the default g++.
get_gcc_install_flag() { echo "--gcc-install-dir=$(dirname "$(realpath "$(g++ -print-libgcc-file-name)")")"; }

# usage: configure_with_clang DIRECTORY [CMAKE FLAGS...]
configure_with_clang() {
  CXX="clang++-22 $(get_gcc_install_flag)" CMAKE_CXX_COMPILER_LAUNCHER=$(IFS=';' && echo "${with_huge_pages[*]}") configure "$@"
}

# usage: configure DIRECTORY [CMAKE FLAGS...]
configure() {
  local generator=()
  if command -v ninja >/dev/null; then generator=(-G Ninja); fi
  cmake -S . -B "$1" "${generator[@]}" --log-level=WARNING "${@:2}" >/dev/null
}

# usage: build DIRECTORY [TARGETS...]
build() {
  cmake --build "$1" --parallel "$(nproc)" ${2:+--target} "${@:2}"
}

# Programs that Debian lacks come from conda-forge, each into a directory of its own here.
tools=${SLUICE_TOOLS:-$PWD/build/tools}

# usage: use_tool NAME PACKAGES...
use_tool() {
  [[ ! -e $tools/$1/installed ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, which is needed to fetch ${*:2} from conda-forge." >&2
    return 1
  fi
  echo "Installing ${*:2} from conda-forge into $tools/$1"
  rm -rf "${tools:?}/$1"
  micromamba create -y -q -p "$tools/$1" -c conda-forge "${@:2}"
  touch "$tools/$1/installed"
}

# Sets SLUICE_PEERS_PYTHON to a Python that has DuckDB and Polars, unless it names one already.
use_peers() {
  [[ -n ${SLUICE_PEERS_PYTHON:-} ]] || use_tool peers python-duckdb=1.5.1 polars=1.44.2
  export SLUICE_PEERS_PYTHON=${SLUICE_PEERS_PYTHON:-$tools/peers/bin/python}
}

# Sets SLUICE_SQL_PEERS to a directory with DuckDB and ClickHouse, from their makers' npm packages.
use_sql_peers() {
  export SLUICE_SQL_PEERS=$tools/sql_peers
  mkdir -p "$SLUICE_SQL_PEERS"
  cp benchmarks/sql_peers/* "$SLUICE_SQL_PEERS"
  npm install --silent --prefix "$SLUICE_SQL_PEERS"
}

use_spark() {
  use_tool spark pyspark=4.1.2 openjdk=17
  SPARK_HOME=$("$tools/spark/bin/python" -c 'import pyspark; print(pyspark.__path__[0])')
  export SPARK_HOME JAVA_HOME=$tools/spark/lib/jvm PYSPARK_PYTHON=$tools/spark/bin/python
  export SPARK_LOCAL_IP=127.0.0.1 SPARK_SCALA_VERSION=2.13
}

# Sets arrow_flag to the CMake flag that finds it.
use_arrow() {
  use_tool arrow libarrow libparquet
  arrow_flag=-DSLUICE_ARROW_ROOT=$tools/arrow
}

# Sets aws_flag to the CMake flag that finds AWS's C libraries.
use_aws() {
  use_tool aws aws-c-auth=1.0
  aws_flag=-DSLUICE_AWS_ROOT=$tools/aws
}
