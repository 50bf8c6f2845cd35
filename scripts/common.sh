# Shared by the scripts. Everything here reports on standard error, leaving standard output free.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

command_packages=(build-essential cmake pkg-config libjemalloc-dev libglib2.0-dev libyajl-dev
  libcsv-dev libzip-dev libexpat1-dev libxlsxwriter-dev)
test_packages=("${command_packages[@]}" libcriterion-dev python3-dev python3-venv git)

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || { echo "$output" >&2; return 1; }
}

need_packages() {
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  quietly "${as_root[@]}" apt-get update
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
}

# [targets=NAMES] build FOLDER [CMAKE_OPTION...]
build() {
  local folder=$root/$1
  shift
  [[ -d $folder ]] || echo "Building in $folder" >&2
  quietly cmake -S "$root" -B "$folder" -DCMAKE_BUILD_TYPE=Release "$@"
  quietly cmake --build "$folder" --parallel "$(nproc)" --target ${targets:-all}
}

# need_pins FILE...: a virtual environment with what those pin.
need_pins() {
  local venv=$root/.venv pins mark
  [[ -d $venv ]] || quietly python3 -m venv "$venv"
  for pins in "$@"; do
    mark=$venv/${pins//\//-}
    cmp -s "$root/$pins" "$mark" && continue
    echo "Installing $pins in $venv" >&2
    quietly "$venv/bin/pip" install --no-compile -r "$root/$pins" -c "$root/tests/requirements.txt"
    cp "$root/$pins" "$mark"
  done
}

# need_python FILE...: the same, with the tests' pins and this checkout's package.
need_python() {
  need_pins tests/requirements.txt "$@"
  quietly "$root/.venv/bin/pip" install "$root" --config-settings=build-dir="$root/build/pip"
}
