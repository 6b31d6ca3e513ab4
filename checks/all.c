#include "judge/check.h"

extern const struct check install_check, environment_check, hipconfig_check, compiler_check, tools_check,
    resource_dir_check, hip_version_check, host_toolchain_check, include_order_check, cuda_wrappers_check,
    hip_headers_check, bitcode_check, deprecated_check, bare_clang_check, compile_check, wheels_check,
    installs_check, farm_check, cmake_check, cmake_configure_check, loader_check, gpu_check, kernels_check,
    hiprtc_check, binary_loader_check, binary_kernels_check, known_issues_check, packaging_check;

const struct check *const built_in_checks[] = {
    &install_check,
    &wheels_check,
    &farm_check,
    &environment_check,
    &hipconfig_check,
    &compiler_check,
    &tools_check,
    &resource_dir_check,
    &hip_version_check,
    &host_toolchain_check,
    &include_order_check,
    &cuda_wrappers_check,
    &hip_headers_check,
    &bitcode_check,
    &deprecated_check,
    &bare_clang_check,
    &cmake_check,
    &installs_check,
    &loader_check,
    &gpu_check,
    &kernels_check,
    &known_issues_check,
    &packaging_check,
    &compile_check,
    &hiprtc_check,
    &cmake_configure_check,
    NULL,
};

const struct check *const binary_checks[] = {&binary_loader_check, &gpu_check, &binary_kernels_check, NULL};
