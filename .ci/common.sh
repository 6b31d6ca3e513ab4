# shellcheck shell=bash
# Shared by the scripts of this directory.

export JOBS=${JOBS:-2}

as_root() {
    if [ "$EUID" = 0 ]; then "$@"; else sudo --preserve-env=ROCM_DOCTOR_ROOTS "$@"; fi
}

install_packages() {
    local package missing=()
    for package; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    # One unreachable third-party source need not stop the install.
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}
