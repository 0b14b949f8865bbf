#include "scene/blend.hpp"

#include "spec/field_table.hpp"

namespace offstage::spec {

template <>
struct Codec<draw::Factor> {
  /// The enum's, in its order, and then those that read GL's blend colour.
  static constexpr auto words =
      names("zero", "one", "src_color", "one_minus_src_color", "src_alpha", "one_minus_src_alpha", "dst_alpha",
            "one_minus_dst_alpha", "dst_color", "one_minus_dst_color", "src_alpha_saturate", "constant_color",
            "one_minus_constant_color", "constant_alpha", "one_minus_constant_alpha");

  static void read(Reader& reader, const Value& value, const Range& /*range*/, draw::Factor& result) {
    const std::optional<std::size_t> index = read_choice(reader, value, words);
    if (!index) return;
    if (*index <= static_cast<std::size_t>(draw::Factor::src_alpha_saturate)) {
      result = static_cast<draw::Factor>(*index);
      return;
    }
    result = value.string().starts_with("one_minus") ? draw::Factor::one : draw::Factor::zero;
    reader.warn(value, fmt::format(R"(GL's blend colour stays transparent black, so this is {}; "tint" and "opacity" )"
                                   "multiply a node by a constant",
                                   write(result).describe()));
  }
  static Form form(Schema& /*schema*/, const Range& /*range*/) { return choice_form(words); }
  static Value write(draw::Factor factor) { return words[static_cast<std::size_t>(factor)]; }
};

namespace {

using draw::Blend;

constexpr auto blend_names = names("normal", "add", "multiply", "screen", "erase", "replace", "overlay", "darken",
                                   "lighten", "color_dodge", "color_burn", "hard_light", "soft_light", "difference",
                                   "exclusion", "hue", "saturation", "color", "luminosity");
constexpr auto named_blends = [] {
  using enum draw::BlendMode;
  std::array<Blend, blend_names.size()> blends{Blend::normal(), Blend::add(),   Blend::multiply(),
                                               Blend::screen(), Blend::erase(), Blend::replace()};
  constexpr std::array modes{overlay,    darken,    lighten, color_dodge, color_burn, hard_light, soft_light,
                             difference, exclusion, hue,     saturation,  color,      luminosity};
  for (std::size_t i = 0; i < modes.size(); ++i) blends[blends.size() - modes.size() + i].mode = modes[i];
  return blends;
}();

struct BlendFactors {
  draw::Factor src = draw::Factor::one;
  draw::Factor dst = draw::Factor::zero;

  static const FieldTable<BlendFactors>& table() {
    static const FieldTable<BlendFactors> table(
        "Blend factors",
        "The node times `src`, plus what is behind it times `dst`, on premultiplied colour and on alpha. The "
        "constant is GL's initial one, transparent black.",
        {field<&BlendFactors::src>("src", "Multiplies the node").required(),
         field<&BlendFactors::dst>("dst", "Multiplies what is behind").required()});
    return table;
  }
};

}  // namespace

void Codec<Blend>::read(Reader& reader, const Value& value, const Range& /*range*/, Blend& result) {
  if (value.is_object()) {
    BlendFactors factors;
    spec::read(reader, value, factors);
    result = {factors.src, factors.dst};
  } else if (const auto index = read_choice(reader, value, blend_names)) {
    result = named_blends[*index];
  }
}

Form Codec<Blend>::form(Schema& schema, const Range& /*range*/) {
  return either(choice_form(blend_names), BlendFactors::table().form(schema));
}

Value Codec<Blend>::write(Blend blend) {
  for (std::size_t i = 0; i < named_blends.size(); ++i) {
    if (named_blends[i] == blend) return blend_names[i];
  }
  return Value::object({{"src", spec::write(blend.src)}, {"dst", spec::write(blend.dst)}});
}

}  // namespace offstage::spec
