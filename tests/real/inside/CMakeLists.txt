cmake_minimum_required(VERSION 3.21)
project(p HIP)
add_executable(probe probe.hip)
