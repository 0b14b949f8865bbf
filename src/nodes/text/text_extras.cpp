#include "nodes/text/text_extras.hpp"

#include <algorithm>

#include "animation/written_track.hpp"
#include "base/strings/spelling.hpp"

namespace offstage {
namespace nodes {
namespace {

constexpr std::size_t max_font_settings = 64;
/// HarfBuzz keeps a feature's value in eight bits.
constexpr spec::Range feature_values{.min = 0, .max = 255, .max_is_limit = false};

bool is_font_tag(std::string_view key) {
  return key.size() == 4 && std::ranges::all_of(key, [](char each) { return each >= ' ' && each <= '~'; });
}

template <class ReadValue>
std::vector<FontSetting> read_font_settings(spec::Reader& reader, const spec::Value& value, std::string_view example,
                                            const ReadValue& read_value) {
  std::vector<FontSetting> settings;
  if (!value.is_object()) reader.fail_expecting(value, fmt::format("an object such as {}", example));
  if (value.members().size() > max_font_settings) {
    reader.fail(value, "{} tags is over the limit of {}", value.members().size(), max_font_settings);
    return settings;
  }
  for (const spec::Member& member : value.members()) {
    if (is_font_tag(member.key)) {
      const spec::Reader::Scope scope(reader, reader.seed().with(member.key));
      settings.push_back({member.key, read_value(member.value), member.value.offset()});
    } else {
      reader.fail(member.value, "{} is no OpenType tag, which has four characters, as in {}", in_quotes(member.key),
                  example);
    }
  }
  return settings;
}

std::vector<FontSetting> merged_settings(std::vector<FontSetting> node, const std::vector<FontSetting>& span) {
  std::erase_if(node,
                [&](const FontSetting& each) { return std::ranges::count(span, each.tag, &FontSetting::tag) > 0; });
  node.insert(node.end(), span.begin(), span.end());
  return node;
}

}  // namespace

text::Setting FontSetting::at(const Instant& when) const {
  std::uint32_t number = 0;
  for (const char each : tag) number = number << 8U | static_cast<std::uint8_t>(each);
  return {number, value.at(when)};
}

const spec::FieldTable<TextExtras>& TextExtras::table() {
  using spec::field;
  static const spec::FieldTable<TextExtras> table(
      "Text extras", "",
      {field<&TextExtras::underline>("underline", "A line under the letters. `true` paints it as they are"),
       field<&TextExtras::strike>("strike", "A line through the letters. `true` paints it as they are"),
       field<&TextExtras::highlight>("highlight", "Painted behind the letters, line by line"),
       field<&TextExtras::features>("features", "OpenType features by tag, as in `{\"tnum\": true}`"),
       field<&TextExtras::axes>("axes", "A variable font's axes by tag, as in `{\"wdth\": 75}`")});
  return table;
}

TextExtras TextExtras::over(const TextExtras& node) const {
  return {underline ? underline : node.underline,
          strike ? strike : node.strike,
          highlight ? highlight : node.highlight,
          {merged_settings(node.features.settings, features.settings)},
          {merged_settings(node.axes.settings, axes.settings)}};
}

}  // namespace nodes

void spec::Codec<nodes::TextDecoration>::read(Reader& reader, const Value& value, const Range& range,
                                              nodes::TextDecoration& result) {
  if (value.is_number()) return reader.fail_expecting(value, "true, false or a colour");
  if (animation::first_value_of(value).is_boolean()) return spec::read(reader, value, result.is_drawn, range);
  spec::read(reader, value, result.paint, range);
}

spec::Form spec::Codec<nodes::TextDecoration>::form(Schema& schema, const Range& range) {
  return either(Codec<Animated<bool>>::form(schema, range), Codec<nodes::Paint>::form(schema, range));
}

void spec::Codec<nodes::FontFeatures>::read(Reader& reader, const Value& value, const Range& /*range*/,
                                            nodes::FontFeatures& result) {
  result.settings = nodes::read_font_settings(reader, value, R"({"tnum": true})", [&](const Value& written) {
    int number = 0;
    if (written.is_boolean()) {
      number = written.boolean() ? 1 : 0;
    } else if (written.is_number()) {
      spec::read(reader, written, number, nodes::feature_values);
    } else {
      reader.fail_expecting(written, "true, false or the number of an alternate");
    }
    return Animated<double>(number);
  });
}

spec::Form spec::Codec<nodes::FontFeatures>::form(Schema& schema, const Range& range) {
  return map_form(either(Codec<bool>::form(schema, range), Codec<int>::form(schema, nodes::feature_values)));
}

void spec::Codec<nodes::FontAxes>::read(Reader& reader, const Value& value, const Range& range,
                                        nodes::FontAxes& result) {
  result.settings = nodes::read_font_settings(reader, value, R"({"wdth": 75})", [&](const Value& written) {
    Animated<double> number;
    spec::read(reader, written, number, range);
    return number;
  });
}

spec::Form spec::Codec<nodes::FontAxes>::form(Schema& schema, const Range& range) {
  return map_form(Codec<Animated<double>>::form(schema, range));
}

}  // namespace offstage
