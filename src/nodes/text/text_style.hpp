#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nodes/shapes/style.hpp"
#include "nodes/text/text_extras.hpp"
#include "scene/rare.hpp"
#include "text/text.hpp"

namespace offstage::nodes {

/// A family or a file, which is looked up once the rest of the style is known.
struct FontName : spec::Unread {};

/// A number, or a name such as "bold".
struct Weight {
  Animated<double> number = 400;
};

struct TextStyle {
  FontName font;
  Animated<double> font_size = 16;
  Weight weight;
  Animated<bool> italic;
  Paint color{Color::black()};
  std::shared_ptr<const Stroke> stroke;
  Animated<double> letter_spacing;
  std::string lang;
  scene::Rare<TextExtras> extras;

  static const spec::FieldTable<TextStyle>& table();
};

/// A span as it is written. What it leaves out is the node's.
struct WrittenSpan {
  std::string text;
  std::optional<FontName> font;
  std::optional<Animated<double>> font_size;
  std::optional<Weight> weight;
  std::optional<Animated<bool>> italic;
  std::optional<Paint> color;
  std::shared_ptr<const Stroke> stroke;
  std::optional<Animated<double>> letter_spacing;
  std::optional<std::string> lang;
  scene::Rare<TextExtras> extras;

  TextStyle over(const TextStyle& node) const;

  static const spec::FieldTable<WrittenSpan>& table();
};

/// Characters with their whole style and their fonts.
class StyledSpan {
 public:
  /// Which keys the scene gives. Without them, a bitmap font keeps its own size and colours.
  struct Given {
    bool font_size = false;
    bool color = false;
  };

  /// `place` is where the span is written.
  StyledSpan(spec::Reader& reader, const spec::Value& place, std::string text, TextStyle style, Given given);

  /// False if a font has failed.
  bool has_fonts() const { return faces_ != nullptr; }
  const text::FaceList& faces() const { return *faces_; }
  const TextStyle& style() const { return style_; }
  /// Pixels to the em, if its first font is a bitmap font.
  std::optional<double> own_size() const { return has_fonts() ? faces_->primary().traits().own_size : std::nullopt; }
  /// What multiplies the letters of a bitmap font.
  Paint tint() const { return has_color_ ? style_.color : Paint{Color::white()}; }
  bool has_bitmap_font() const;
  text::Span at(const Instant& when) const;
  bool is_set_alike_always() const {
    return has_one_look() && style_.font_size.is_constant() && style_.letter_spacing.is_constant();
  }

 private:
  bool has_one_look() const;
  text::Look look_at(const Instant& when) const;
  void warn_of_bitmap_limits(spec::Reader& reader, const spec::Value& place) const;

  std::string text_;
  TextStyle style_;
  bool has_color_;
  std::shared_ptr<const text::FaceList> faces_;  ///< At the start.
};

/// Warns of each feature and axis that no font has among the spans that take it, and of a value beyond its axis.
void check_font_settings(spec::Reader& reader, std::span<const StyledSpan> spans, std::string_view name);

}  // namespace offstage::nodes

namespace offstage::spec {

template <>
struct Codec<nodes::FontName> : Codec<Unread> {
  static Form form(Schema& schema, const Range& range) {
    return {Codec<std::string>::form(schema, range).schema, "family or file"};
  }
};

template <>
struct Codec<nodes::Weight> {
  static void read(Reader& reader, const Value& value, const Range& range, nodes::Weight& result);
  static Form form(Schema& schema, const Range& range);
  static Value write(const nodes::Weight& weight) { return spec::write(weight.number); }
};

}  // namespace offstage::spec
