#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nodes/shapes/paint.hpp"
#include "text/font/face.hpp"

namespace offstage::nodes {

/// An underline or a strike: true, false or a paint.
struct TextDecoration {
  Animated<bool> is_drawn = true;
  std::optional<Paint> paint;  ///< Without it, that of the letters.
};

/// A value for one of a font's features or axes.
struct FontSetting {
  std::string tag;  ///< Four characters.
  Animated<double> value;
  spec::Offset offset = 0;  ///< Where it is written.

  text::Setting at(const Instant& when) const;
};

/// Of two with one tag, the later counts.
struct FontFeatures {
  std::vector<FontSetting> settings;
};
struct FontAxes {
  std::vector<FontSetting> settings;
};

/// The keys of a text or a span that few have.
struct TextExtras {
  std::optional<TextDecoration> underline;
  std::optional<TextDecoration> strike;
  std::optional<Paint> highlight;
  FontFeatures features;
  FontAxes axes;

  /// What this leaves out is the node's.
  TextExtras over(const TextExtras& node) const;

  static const spec::FieldTable<TextExtras>& table();
};

}  // namespace offstage::nodes

namespace offstage::spec {

template <>
struct Codec<nodes::TextDecoration> {
  static void read(Reader& reader, const Value& value, const Range& range, nodes::TextDecoration& result);
  static Form form(Schema& schema, const Range& range);
};

template <>
struct Codec<nodes::FontFeatures> {
  static void read(Reader& reader, const Value& value, const Range& range, nodes::FontFeatures& result);
  static Form form(Schema& schema, const Range& range);
};

template <>
struct Codec<nodes::FontAxes> {
  static void read(Reader& reader, const Value& value, const Range& range, nodes::FontAxes& result);
  static Form form(Schema& schema, const Range& range);
};

}  // namespace offstage::spec
