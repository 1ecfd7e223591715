# Set-up shared by the project's commands. Each function does nothing if its tool is there,
# installs it if it can, and otherwise stops with the command to run.

has() { command -v "$1" >/dev/null 2>&1; }

missing() {
  printf '%s is missing. To get it:\n' "$1" >&2
  shift
  printf '  %s\n' "$@" >&2
  exit 1
}

apt_install() {
  has apt-get || return 1
  if [ "$(id -u)" = 0 ]; then as_root=; elif has sudo; then as_root=sudo; else return 1; fi
  echo "Installing $* with apt" >&2
  $as_root apt-get update -qq >&2 &&
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >&2
}

need_rust() {
  has cargo || PATH=$PATH:$HOME/.cargo/bin
  has cargo || missing 'Rust 1.95 or later' 'follow https://rustup.rs'
  { has cc && has c++; } || apt_install build-essential ||
    missing 'A C and C++ compiler' 'Debian: sudo apt-get install build-essential' 'macOS: xcode-select --install'
}

need_node() {
  node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null && has npm ||
    missing 'Node 20 or later, with npm,' 'follow https://nodejs.org/en/download' 'macOS: brew install node'
}

# Installs the npm packages of folder $1, unless they are newer than its lock file.
need_packages() {
  need_node
  [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ] || (cd "$1" && npm ci >&2)
}

need_browser() {
  [ -n "${CANDOR_BROWSER:-}" ] || { has chromium && has chromium-headless-shell; } ||
    apt_install chromium chromium-headless-shell ||
    has chromium || has chromium-browser || has google-chrome ||
    [ -d '/Applications/Google Chrome.app' ] || [ -d /Applications/Chromium.app ] ||
    missing Chromium 'Debian: sudo apt-get install chromium chromium-headless-shell' \
      'macOS: brew install --cask google-chrome' 'elsewhere: install Chrome, and set CANDOR_BROWSER to its executable'
}

need_firefox() {
  has firefox || [ -d /Applications/Firefox.app ] || apt_install firefox-esr ||
    missing Firefox 'Debian: sudo apt-get install firefox-esr' 'macOS: brew install --cask firefox'
  tools=${XDG_CACHE_HOME:-$HOME/.cache}/candor-tools
  PATH=$PATH:$tools/bin
  has geckodriver || { has micromamba && micromamba create -y -q -p "$tools" -c conda-forge geckodriver >&2; } ||
    { need_rust && cargo install --locked --root "$tools" geckodriver; }
}

need_drivers() {
  need_firefox
  has chromedriver || apt_install chromium chromium-driver ||
    missing chromedriver 'Debian: sudo apt-get install chromium-driver' 'macOS: brew install --cask chromedriver'
}

need_display() {
  has Xvfb || apt_install xvfb || missing Xvfb 'Debian: sudo apt-get install xvfb' 'macOS: brew install --cask xquartz'
}

# Debian keeps the server's programs off PATH.
need_postgres() {
  has initdb || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || apt_install postgresql ||
    missing PostgreSQL 'Debian: sudo apt-get install postgresql' 'macOS: brew install postgresql'
}

need_test_tools() {
  cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
  cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
  cargo nextest --version >/dev/null 2>&1 || cargo install --locked cargo-nextest
}

# Builds the release binary of the checkout at $1, and sets CANDOR to it. More arguments go to Cargo.
build_candor() {
  need_rust
  CANDOR=$1/target/release/candor
  (cd "$1" && shift && cargo build --release --locked --package candor --target-dir target "$@" >&2)
}
