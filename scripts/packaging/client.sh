# What the wheel and the npm package share: their arguments, a folder to fill, and the program that they carry.
# shellcheck shell=bash disable=SC2034
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../common.sh"

if (($# != 3)); then
  say "usage: $0 PREFIX VERSION OUT_FOLDER"
  exit 2
fi
mkdir -p "$3"
prefix=$(readlink -e "$1") version=$2 out=$(readlink -e "$3")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# carry PROGRAM_FOLDER LICENCE_FOLDER
carry() {
  mkdir -p "$1"/{bin,lib}
  cp "$prefix/bin/offstage" "$1/bin"
  cp -r "$prefix/lib/offstage" "$1/lib"
  cp -r "$prefix"/share/doc/offstage/{LICENSE,third-party} "$2"
  chmod -R u=rwX,go=rX "$stage"
}
