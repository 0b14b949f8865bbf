#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/bytes.hpp"

namespace offstage::assets {

/// One line of a BMFont file in text, or what stands for it in the other forms.
struct BmRecord {
  std::string_view tag;
  int line = 0;  ///< 0 in a binary file.
  std::vector<std::pair<std::string_view, std::string>> fields{};
  bool lacks_line_end = false;

  /// A field that is absent and has no `otherwise` is bad input, and so is one that is not a number.
  const std::string& text(std::string_view key) const;
  int number(std::string_view key, std::optional<int> otherwise = std::nullopt) const;
  double exact_number(std::string_view key, std::optional<double> otherwise = std::nullopt) const;
  bool has(std::string_view key) const;
};

/// Visits each record of a file in text, XML, JSON or binary form. Errors, those of `visit` too, give the line.
void read_bm_records(ByteView file, const std::string& name, const std::function<void(const BmRecord&)>& visit);

}  // namespace offstage::assets
