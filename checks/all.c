#include "judge/check.h"

extern const struct check install_check, environment_check, hipconfig_check, compiler_check, tools_check,
    resource_dir_check, hip_version_check, host_toolchain_check, include_order_check, hip_headers_check,
    bitcode_check, deprecated_check, compile_check, wheels_check, installs_check, farm_check, cmake_check,
    cmake_configure_check, loader_check, gpu_check, kernels_check, hiprtc_check, binary_loader_check,
    binary_kernels_check, known_issues_check, packaging_check;
extern const struct rocm_doctor_module cuda_wrappers_module, bare_clang_module;

const struct built_in built_in_checks[] = {
    {.check = &install_check},
    {.check = &wheels_check},
    {.check = &farm_check},
    {.check = &environment_check},
    {.check = &hipconfig_check},
    {.check = &compiler_check},
    {.check = &tools_check},
    {.check = &resource_dir_check},
    {.check = &hip_version_check},
    {.check = &host_toolchain_check},
    {.check = &include_order_check},
    {.module = &cuda_wrappers_module},
    {.check = &hip_headers_check},
    {.check = &bitcode_check},
    {.check = &deprecated_check},
    {.module = &bare_clang_module},
    {.check = &cmake_check},
    {.check = &installs_check},
    {.check = &loader_check},
    {.check = &gpu_check},
    {.check = &kernels_check},
    {.check = &known_issues_check},
    {.check = &packaging_check},
    {.check = &compile_check},
    {.check = &hiprtc_check},
    {.check = &cmake_configure_check},
    {0},
};

const struct check *const binary_checks[] = {&binary_loader_check, &gpu_check, &binary_kernels_check, NULL};
