cmake_minimum_required(VERSION 3.25)
project(card LANGUAGES CXX)

find_package(offstage 0.3 REQUIRED)

add_executable(card card.cpp)
target_link_libraries(card PRIVATE offstage::offstage)

enable_testing()
offstage_add_golden_tests(pictures INPUTS ../../scenes/hello.json)
