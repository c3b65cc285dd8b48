# What the scripts share. All of it prints to stderr, which leaves stdout to hem.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_packages PACKAGE...: installs those that are missing.
install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing missing packages: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
} >&2

# install_for GROUP...: installs those groups of packages.txt.
install_for() {
  local group
  # shellcheck disable=SC2046
  install_packages $(for group in "$@"; do sed -n "s/^$group //p" "$root/scripts/packages.txt"; done)
}

# configure PRESET [CMAKE_OPTION...]
configure() { cmake -S "$root" --preset "$@" --log-level=WARNING >/dev/null; }

# build PRESET [TARGET...]
build() {
  (cd "$root" && cmake --build --preset "$1" --parallel "$(nproc)" ${2:+--target "${@:2}"}) |
    sed -u '/^ninja: no work to do/d; /Re-checking globbed directories/d'
} >&2
