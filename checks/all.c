#include "judge/check.h"

extern const struct check install_check, environment_check, hipconfig_check, compiler_check, tools_check,
    resource_dir_check, hip_version_check, host_toolchain_check, include_order_check, cuda_wrappers_check,
    hip_headers_check, bitcode_check, deprecated_check, bare_clang_check, compile_check, wheels_check,
    installs_check, farm_check, cmake_check, cmake_configure_check;

const struct check *const built_in_checks[] = {
    &install_check,        &wheels_check,          &farm_check,
    &environment_check,    &hipconfig_check,       &compiler_check,
    &tools_check,          &resource_dir_check,    &hip_version_check,
    &host_toolchain_check, &include_order_check,   &cuda_wrappers_check,
    &hip_headers_check,    &bitcode_check,         &deprecated_check,
    &bare_clang_check,     &cmake_check,           &installs_check,
    &compile_check,        &cmake_configure_check, NULL,
};
