#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "golden/record/record.hpp"

namespace offstage::golden {

/// A golden that has no test, or a test that has no golden.
struct Unmatched {
  std::filesystem::path input;  ///< The same for all of one input's, on both sides. It ends in the input's name.
  std::string variant;          ///< What follows that name: `/lamp@30`.
  std::function<std::optional<Record>()> record;  ///< It is asked only where it is needed.
  std::string numbered_variant;                   ///< Of a test: what it would be if its row had no key.
  bool is_input_gone = false;                     ///< Of a golden.
};

/// For each of the tests that has only been renamed, its place among the goldens.
std::map<std::size_t, std::size_t> match_renames(std::span<const Unmatched> goldens, std::span<const Unmatched> tests);

}  // namespace offstage::golden
