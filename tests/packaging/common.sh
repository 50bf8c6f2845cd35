# Shared by the packaging checks, which run in a temporary folder.
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "$0:$LINENO: failed" >&2' ERR
cd "$work"

# expect OUTPUT COMMAND...
expect() {
  local got
  got=$("${@:2}" | tr -d '\r')
  [[ $got == "$1" ]] || { echo "${*:2}: wanted '$1', got '$got'" >&2; exit 1; }
}

# conda_forge FOLDER PACKAGE [OPTION...]
conda_forge() { quietly micromamba create --yes --channel conda-forge --prefix "$work/$1" "${@:2}"; }

# expect_licences FOLDER NAME...: the notices have those texts, and every other that they refer to.
expect_licences() {
  local name
  for name in "${@:2}" $(grep -rhoP 'common-licenses/\K[\w.-]*\w' "$1" | sort -u); do
    [[ -s $1/licenses/$name ]] || { echo "the notices lack the text of $name" >&2; return 1; }
  done
}
