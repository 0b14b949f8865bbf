#include "nodes/text/text_style.hpp"

#include <algorithm>
#include <map>

#include "base/strings/spelling.hpp"
#include "scene/load/scene_reader.hpp"
#include "text/font/font_use.hpp"

namespace offstage {
namespace nodes {
namespace {

/// CSS's weights from 100 to 900.
constexpr auto weight_names =
    spec::names("thin", "extra_light", "light", "normal", "medium", "semi_bold", "bold", "extra_bold", "black");

std::vector<text::Look> every_look() {
  std::vector<text::Look> looks;
  for (int weight = 100; weight <= 900; weight += 100) looks.insert(looks.end(), {{weight, false}, {weight, true}});
  return looks;
}

text::Settings settings_at(const std::vector<FontSetting>& written, const Instant& when) {
  text::Settings settings;
  settings.reserve(written.size());
  for (const FontSetting& each : written) settings.push_back(each.at(when));
  return settings;
}

/// Empty if one of the faces can do as the setting asks.
std::string fault_of_feature(const FontSetting& feature, const text::FaceList& list, std::string_view name) {
  const auto has_it = [&](const auto& face) { return face->has_feature(feature.at({}).tag); };
  if (std::ranges::any_of(text::intended_faces(list), has_it)) return "";
  return fmt::format("no font of {} has the feature {}, so it does nothing", name, in_quotes(feature.tag));
}

std::string fault_of_axis(const FontSetting& axis, const text::FaceList& list, std::string_view name) {
  const auto [tag, value] = axis.at({});
  for (const auto& face : list.faces) {
    const auto range = face->axis_range(tag);
    if (!range) continue;
    if (!axis.value.is_constant() || (value >= range->first && value <= range->second)) return "";
    return fmt::format("the axis {} runs from {:g} to {:g} in the font of {}, so {:g} is taken as the nearer of those",
                       in_quotes(axis.tag), range->first, range->second, name, value);
  }
  return fmt::format("no font of {} has the axis {}, so it does nothing", name, in_quotes(axis.tag));
}

}  // namespace

const spec::FieldTable<TextStyle>& TextStyle::table() {
  using spec::field;
  static const spec::FieldTable<TextStyle> table(
      "Text style", "",
      {field<&TextStyle::font>("font", "Tried before the scene's `fonts` and DejaVu Sans"),
       field<&TextStyle::font_size>("font_size", "Pixels to the em; a bitmap font has its own")
           .at_least(0)
           .up_to_limit(limits::font_size),
       field<&TextStyle::weight>("weight", "As in CSS: 400 is normal and 700 bold").between(1, 1000),
       field<&TextStyle::italic>("italic", "A font with no italic is slanted"),
       field<&TextStyle::color>("color", "Paints the letters"),
       field<&TextStyle::stroke>("stroke", "Paints their outlines, under the fill"),
       field<&TextStyle::letter_spacing>("letter_spacing", "Pixels added between letters"),
       field<&TextStyle::lang>("lang", "A language tag such as `ja`, which picks a font's local forms"),
       scene::rare_fields_of<&TextStyle::extras>()});
  return table;
}

const spec::FieldTable<WrittenSpan>& WrittenSpan::table() {
  using spec::field;
  constexpr std::string_view replaces = "Replaces the node's";
  static const spec::FieldTable<WrittenSpan> table(
      "Span", "A part of a text, with a style of its own.",
      {field<&WrittenSpan::text>("text", "What it shows").required(), field<&WrittenSpan::font>("font", replaces),
       field<&WrittenSpan::font_size>("font_size", replaces).at_least(0).up_to_limit(limits::font_size),
       field<&WrittenSpan::weight>("weight", replaces).between(1, 1000),
       field<&WrittenSpan::italic>("italic", replaces), field<&WrittenSpan::color>("color", replaces),
       field<&WrittenSpan::stroke>("stroke", replaces), field<&WrittenSpan::letter_spacing>("letter_spacing", replaces),
       field<&WrittenSpan::lang>("lang", replaces), scene::rare_fields_of<&WrittenSpan::extras>()});
  return table;
}

TextStyle WrittenSpan::over(const TextStyle& node) const {
  scene::Rare<TextExtras> both = extras.get() != nullptr ? extras : node.extras;
  if (extras.get() != nullptr && node.extras.get() != nullptr) {
    both = {};
    both.fill() = extras->over(*node.extras.get());
  }
  return {font.value_or(node.font),
          font_size.value_or(node.font_size),
          weight.value_or(node.weight),
          italic.value_or(node.italic),
          color.value_or(node.color),
          stroke ? stroke : node.stroke,
          letter_spacing.value_or(node.letter_spacing),
          lang.value_or(node.lang),
          std::move(both)};
}

StyledSpan::StyledSpan(spec::Reader& reader, const spec::Value& place, std::string text, TextStyle style, Given given)
    : text_(std::move(text)), style_(std::move(style)), has_color_(given.color) {
  const spec::Value* name = std::exchange(style_.font.value, nullptr);
  std::optional<text::FontStack> stack =
      scene::SceneReader::of(reader).fonts().stack_for(name, has_one_look() ? std::vector{look_at({})} : every_look());
  if (stack) faces_ = std::make_shared<const text::FaceList>(std::move(*stack), look_at({}));
  const std::optional<double> size = own_size();
  if (!size) return;
  if (!given.font_size) style_.font_size = *size;
  if (!given.color && faces_->primary().traits().is_distance_field) style_.color = tint();
  warn_of_bitmap_limits(reader, name != nullptr ? *name : place);
}

void StyledSpan::warn_of_bitmap_limits(spec::Reader& reader, const spec::Value& place) const {
  const auto warn = [&](std::string_view what) {
    reader.warn(place, fmt::format("a bitmap font has no outlines, so it {}", what));
  };
  const text::Design& design = faces_->fonts[faces_->primary_index()]->traits().design;
  if (style_.stroke && !faces_->primary().traits().is_distance_field) warn(R"(takes no "stroke")");
  if (faces_->look.weight >= 600 && design.heaviest < 600) warn(R"(cannot be thickened for "weight")");
  if (faces_->look.italic && !design.italic) warn(R"(cannot be slanted for "italic")");
}

text::Look StyledSpan::look_at(const Instant& when) const {
  return {static_cast<int>(std::lround(style_.weight.number.at(when))), style_.italic.at(when), text::Look{}.size,
          settings_at(style_.extras->axes.settings, when)};
}

bool StyledSpan::has_one_look() const {
  return style_.weight.number.is_constant() && style_.italic.is_constant() &&
         std::ranges::all_of(style_.extras->axes.settings,
                             [](const FontSetting& each) { return each.value.is_constant(); });
}

bool StyledSpan::has_bitmap_font() const {
  return std::ranges::any_of(faces_->faces, [](const auto& face) { return face->traits().own_size.has_value(); });
}

text::Span StyledSpan::at(const Instant& when) const {
  return {text_,
          has_one_look() ? faces_ : std::make_shared<const text::FaceList>(faces_->stack, look_at(when)),
          style_.font_size.at(when),
          style_.letter_spacing.at(when),
          style_.lang,
          settings_at(style_.extras->features.settings, when),
          style_.extras->underline || style_.extras->strike || style_.extras->highlight};
}

void check_font_settings(spec::Reader& reader, std::span<const StyledSpan> spans, std::string_view name) {
  // A node's setting reaches several spans, and is of use if one can follow it.
  std::map<std::pair<spec::Offset, std::string_view>, std::string> faults;
  const auto note = [&](const FontSetting& setting, const StyledSpan& span, const auto& fault_of) {
    const auto [known, is_new] = faults.try_emplace({setting.offset, setting.tag});
    if (is_new || !known->second.empty()) known->second = fault_of(setting, span.faces(), name);
  };
  for (const StyledSpan& span : spans) {
    for (const FontSetting& each : span.style().extras->features.settings) note(each, span, fault_of_feature);
    for (const FontSetting& each : span.style().extras->axes.settings) note(each, span, fault_of_axis);
  }
  for (auto& [place, fault] : faults) {
    if (!fault.empty()) reader.warn_at(place.first, std::move(fault));
  }
}

}  // namespace nodes

void spec::Codec<nodes::Weight>::read(Reader& reader, const Value& value, const Range& range, nodes::Weight& result) {
  if (!value.is_string()) return spec::read(reader, value, result.number, range);
  if (const auto index = read_choice(reader, value, nodes::weight_names)) {
    result.number = 100 * static_cast<double>(*index + 1);
  }
}

spec::Form spec::Codec<nodes::Weight>::form(Schema& schema, const Range& range) {
  return either(Codec<Animated<double>>::form(schema, range), choice_form(nodes::weight_names));
}

}  // namespace offstage
