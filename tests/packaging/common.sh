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
