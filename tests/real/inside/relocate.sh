# shellcheck shell=bash
# Moves Debian's real ROCm files into another layout's shape, so that the real clang can judge it.
# Source it inside a throw-away copy of a sid root, after variables.sh; it updates those variables.

rocm_release() {
    dpkg-query -W -f '${source:Upstream-Version}' libamdhip64-dev | grep -oE '^[0-9]+(\.[0-9]+)*'
}

move_llvm() {
    local prefix=$1 link old
    mv "$LLVM" "$prefix/llvm"
    find "$prefix/llvm" -xtype l | sort | while read -r link; do
        old=$(realpath -m "$(dirname "$LLVM${link#"$prefix/llvm"}")/$(readlink "$link")")
        if [ -e "$old" ]; then ln -sfn "$old" "$link"; else rm "$link"; fi
    done
    ln -s ../llvm "$prefix/lib/llvm-$CLANG" # the name that Debian's build of hipcc looks for
    ln -s ../llvm "$prefix/lib/llvm"
}

move_cmake_packages() {
    local prefix=$1
    mv "$LIB"/cmake/hip* "$LIB"/cmake/amd_comgr "$LIB"/cmake/hsa-runtime64 "$prefix/lib/cmake/"
    # The packages now sit one directory nearer to their prefix.
    # shellcheck disable=SC2016 # CMake's variables, not the shell's
    sed -i -e 's#lib/x86_64-linux-gnu#lib#g; s#/\.\./\.\./\.\./\.\./"#/../../../"#' \
        -e '0,/(_IMPORT_PREFIX "${_IMPORT_PREFIX}" PATH)/{//d}' \
        -e '0,/(AMD_COMGR_PREFIX "${AMD_COMGR_PREFIX}" PATH)/{//d}' "$prefix"/lib/cmake/*/*.cmake
}

gather_into() {
    local prefix=$1
    mkdir -p "$prefix"/{bin,lib/cmake,include,share,.info}
    move_llvm "$prefix"
    mv /usr/bin/{hipcc,hipconfig,rocminfo,rocm_agent_enumerator} "$prefix/bin/"
    mv /usr/include/hip /usr/include/hsa "$prefix/include/"
    mv /usr/share/hip "$prefix/share/"
    mv "$LIB"/{libamdhip64,libhiprtc,libhsa-runtime64,libamd_comgr}* "$prefix/lib/"
    move_cmake_packages "$prefix"
    rm -rf "$LIB"/cmake/rocrand "$LIB"/librocrand* /usr/include/rocrand /usr/lib/cmake/AMDDeviceLibs
    find /usr/bin /usr/lib/clang -xtype l -delete
    rocm_release >"$prefix/.info/version"
    export LLVM=$prefix/llvm LIB=$prefix/lib INC=$prefix/include VERSION=$prefix/share/hip/version
    export RES=$LLVM/lib/clang/$CLANG
    export BC=$RES/amdgcn/bitcode
}

as_opt_rocm() {
    local name
    name=rocm-$(rocm_release)
    gather_into "/opt/$name"
    ln -s "$name" /opt/rocm
    ln -s "llvm/lib/clang/$CLANG/amdgcn" "/opt/$name/amdgcn"
    echo "/opt/$name/lib" >/etc/ld.so.conf.d/10-rocm.conf
}
