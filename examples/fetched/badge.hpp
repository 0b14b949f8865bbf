#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// The bytes of a PNG file. Any thread may call it. It throws a std::exception that says what went wrong.
std::vector<std::uint8_t> badge_png(const std::string& label);
