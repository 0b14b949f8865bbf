// make_badge LABEL > badge.png
#include <exception>
#include <iostream>

#include "badge.hpp"

int main(int argc, char** argv) {
  try {
    for (const std::uint8_t byte : badge_png(argc > 1 ? argv[1] : "passing")) std::cout.put(static_cast<char>(byte));
    return std::cout.flush() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
