# What the scripts share. Nothing here reads standard input, writes standard output or changes folder: all three
# belong to the program that scripts/run starts.
# shellcheck shell=bash

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/build
build_settings=(CMAKE_BUILD_TYPE:STRING=Release)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

say() { printf '%s\n' "$*" >&2; }

# quietly COMMAND...: shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return
  say "$output"
  return 3
}

# packages_in GROUP...
packages_in() {
  awk -v groups=" $* " '
    /^\[/ { wanted = index(groups, " " substr($1, 2, length($1) - 2) " "); next }
    wanted && NF && !/^#/ { print $1 }' "$root/scripts/packages.txt"
}

# missing_among PACKAGE...: one that another installed package provides, as some builds of nodejs do npm, is there.
missing_among() {
  local installed package
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package} ${Provides}\n' |
    awk '$1 == "installed" { gsub(/,/, ""); printf "%s ", $0 }')
  for package; do
    [[ $installed == *" $package "* ]] || echo "$package"
  done
}

# offered_among PACKAGE...: all of them, but for those that only some releases have: OSMesa, which ended with Mesa 25.0,
# and libheif's plugins, which began after Debian 12.
offered_among() {
  local package
  for package; do
    [[ $package =~ ^(libosmesa6|libheif-plugin-.*)$ && -z $(apt-cache madison "$package") &&
      -n $(apt-cache madison libegl-mesa0) ]] || echo "$package"
  done
}

# install_packages GROUP...
install_packages() {
  local wanted missing as_root=()
  mapfile -t wanted < <(packages_in "$@")
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    [[ -x $build/offstage && $* == build ]] ||
      say "There is no apt here. Install this system's equivalents of these Debian packages: ${wanted[*]}"
    return 0
  fi

  mapfile -t missing < <(missing_among "${wanted[@]}")
  mapfile -t missing < <(offered_among "${missing[@]}")
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}"
      return 3
    fi
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  # One unreachable source fails the update, but need not fail the installation.
  quietly "${as_root[@]}" apt-get update || true
  mapfile -t missing < <(offered_among "${missing[@]}")
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends "${missing[@]}"
}

is_cached() { grep -qsxF "$1" "$build/CMakeCache.txt"; }

# configure [NAME:TYPE=VALUE...]: an existing build folder keeps its generator and its other settings.
configure() {
  local setting options=()
  local settings=("${build_settings[@]}" "$@")
  if [[ ! -f $build/build.ninja && ! -f $build/Makefile ]] ||
    [[ ! $(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' "$build/CMakeCache.txt" 2>/dev/null) -ef $root ]]; then
    say "Building offstage in $build"
    options=(--fresh "${settings[@]/#/-D}")
    if command -v ninja >/dev/null; then options+=(-G Ninja); fi
  else
    for setting in "${settings[@]}"; do is_cached "$setting" || options+=("-D$setting"); done
  fi
  ((${#options[@]} == 0)) || quietly cmake -S "$root" -B "$build" "${options[@]}"
}

# compile TARGET: progress goes to a terminal only, and only if there is work to do.
compile() {
  local command=(cmake --build "$build" --parallel "$jobs" --target "$1")
  if [[ -t 2 ]]; then
    "${command[@]}" 2>&1 </dev/null | show_progress || return 3
  else
    quietly "${command[@]}"
  fi
}

show_progress() {
  local line
  while IFS= read -r line; do
    case $line in
      'ninja: no work to do.' | *'Re-checking globbed'* | *'Built target'*) ;;
      '['*']'*) printf '\r\e[K%s building' "${line%%]*}]" ;;
      *) printf '\r\e[K%s\n' "$line" ;;
    esac
  done >&2
  printf '\r\e[K' >&2
}

# prepare TARGET GROUP...: installs, configures and compiles. Scripts that start together take turns.
prepare() {
  local target=$1 lock
  shift
  mkdir -p "$build"
  exec {lock}<"$build"
  if command -v flock >/dev/null; then flock "$lock"; fi
  install_packages "$@"
  if [[ " $* " == *" test "* ]]; then configure OFFSTAGE_TESTS:BOOL=ON; else configure; fi
  compile "$target"
  exec {lock}<&-
}

# use_sanitizer address|thread: later builds go into a folder of their own, and a program's first fault ends it.
use_sanitizer() {
  local checks=thread suppressions=$root/tests/suppressions
  local flags="-O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS"
  [[ $1 == thread ]] || checks=address,undefined,fuzzer-no-link
  build=$root/build-$1
  # Clang 19 warns of a deprecated call inside libstdc++ 12's own stable_sort.
  flags+=" -fsanitize=$checks -Wno-deprecated-declarations"
  build_settings=(CMAKE_BUILD_TYPE:STRING=Sanitized "CMAKE_CXX_FLAGS:STRING=$flags")
  export CC=clang-19 CXX=clang++-19
  export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1:${UBSAN_OPTIONS-}
  export LSAN_OPTIONS=suppressions=$suppressions/leak.txt:print_suppressions=0:${LSAN_OPTIONS-}
  export TSAN_OPTIONS=suppressions=$suppressions/thread.txt:halt_on_error=1:${TSAN_OPTIONS-}
}

# install_peers FOLDER PACKAGE...: installs them there from npm, at the versions in scripts/javascript/package.json.
install_peers() {
  local folder=$1 wanted packages
  shift
  wanted=$(node -p 'const [, file, ...names] = process.argv;
    names.map((name) => name + "@" + require(file).devDependencies[name]).join("\n")' \
    "$root/scripts/javascript/package.json" "$@")
  mkdir -p "$folder"
  cmp -s - "$folder/node_modules/installed.txt" <<<"$wanted" && return
  mapfile -t packages <<<"$wanted"
  quietly npm install --prefix "$folder" "${packages[@]}"
  echo "$wanted" >"$folder/node_modules/installed.txt"
}

# prepare_javascript: makes $javascript hold npm's packages and, for them to be found, a copy of all our JavaScript.
javascript=$build/javascript
prepare_javascript() {
  local tools=$root/scripts/javascript
  mkdir -p "$javascript"
  cp "$tools"/* "$javascript"
  if ! cmp -s "$tools/package.json" "$javascript/node_modules/installed.json"; then
    quietly npm install --ignore-scripts --no-package-lock --prefix "$javascript"
    cp "$tools/package.json" "$javascript/node_modules/installed.json"
  fi
  rm -rf "${javascript:?}"/{clients,scripts,src,tests}
  (cd "$root" && find clients scripts src tests \( -name '*.js' -o -name '*.mjs' \) \
    -exec cp --parents -t "$javascript" {} +)
}
