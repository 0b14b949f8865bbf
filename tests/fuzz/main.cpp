// What libFuzzer calls. OFFSTAGE_FUZZ_TARGET names the target; without it, the program lists them.

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "fuzz/mutate.hpp"
#include "fuzz/targets.hpp"

namespace offstage::fuzz {
namespace {

const Target& chosen_target() {
  static const Target* const chosen = [] {
    const char* const name = std::getenv("OFFSTAGE_FUZZ_TARGET");
    for (const Target& target : targets()) {
      if (name == nullptr) fmt::print("{}\n", target.name);
      if (name != nullptr && name == target.name) return &target;
    }
    if (name != nullptr) fmt::print(stderr, "There is no target called {}.\n", name);
    std::exit(name == nullptr ? 0 : 2);
  }();
  return *chosen;
}

std::size_t put(std::string_view text, std::uint8_t* room, std::size_t room_size) {
  return std::ranges::copy(text.substr(0, room_size), room).out - room;
}

}  // namespace

extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  chosen_target();
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    chosen_target().run({data, size});
  } catch (const Error& error) {
    // A bug that the product catches, and an error from GL, are told as faults of the machine.
    if (error.fault() != Fault::input) throw;
  }
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  if (!chosen_target().reads_text || seed % 2 == 0) return LLVMFuzzerMutate(data, size, room);
  return put(with_extreme_number(std::string(as_text({data, size})), Seed().with(seed)), data, room);
}

std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size, const std::uint8_t* other,
                                      std::size_t other_size, std::uint8_t* result, std::size_t room, unsigned seed) {
  const std::string text(as_text({data, size}));
  const std::string_view donor = as_text({other, other_size});
  if (text.starts_with('{')) return put(with_grafted_member(text, donor, Seed().with(seed)), result, room);
  const std::size_t cut = seed % (std::min(size, other_size) + 1);
  return put(text.substr(0, cut).append(donor.substr(cut)), result, room);
}
}

}  // namespace offstage::fuzz
