#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "image/compare/compare.hpp"
#include "scene/test_data.hpp"
#include "spec/field_table.hpp"

namespace offstage::scene {

/// A scene's `test` key: which rows and frames have goldens, and what a comparison with them forgives.
struct TestSettings {
  TestData data;
  std::vector<std::int64_t> frames{0};  ///< Rising, and each once.
  std::optional<int> max_delta;
  std::optional<std::int64_t> max_pixels;
  std::optional<double> max_ratio;
  std::optional<image::Preset> preset;
  std::optional<double> threshold;
  std::vector<std::array<int, 4>> ignore;

  void finish(spec::Reader& reader, const spec::Value& value);
  image::Tolerance tolerance() const;

  static const spec::FieldTable<TestSettings>& table();
};

}  // namespace offstage::scene

template <>
inline constexpr auto offstage::spec::names_of<offstage::image::Preset> = names("pixelmatch", "playwright", "odiff");
