# shellcheck shell=bash
# Exports where this install keeps each piece, for cases to use. Source it inside a root.

SAVED_VARIABLES=/etc/install-variables

print_variables() {
    local name
    for name in CLANG GCC LLVM RES BC LIB INC VERSION; do
        printf '%s=%s\n' "$name" "${!name:?}"
    done
}

# For a script that moves the pieces: later shells get the values as they are now.
save_variables() {
    print_variables >"$SAVED_VARIABLES"
}

find_variables() {
    CLANG=$(dpkg-query -W -f '${Depends}' hipcc | sed -E 's/(^|.*, )clang-([0-9]+).*/\2/')
    GCC=$(gcc -dumpversion)
    LLVM=/usr/lib/llvm-$CLANG
    RES=$(find "$LLVM/lib/clang" -mindepth 2 -maxdepth 2 -type d -name include -printf %h)
    LIB=/usr/lib/x86_64-linux-gnu
    BC=$RES/amdgcn/bitcode
    [ -d "$BC" ] || BC=$LIB/amdgcn/bitcode
    INC=/usr/include
    VERSION=/usr/share/hip/version
}

if [ -f "$SAVED_VARIABLES" ]; then
    # shellcheck source=/dev/null
    . "$SAVED_VARIABLES"
else
    find_variables
fi
export CLANG GCC LLVM RES BC LIB INC VERSION
