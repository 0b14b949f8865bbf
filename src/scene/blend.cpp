#include "scene/blend.hpp"

#include "spec/table.hpp"

namespace offstage::spec {

template <>
inline constexpr auto names_of<draw::Factor> =
    names("zero", "one", "src_color", "one_minus_src_color", "src_alpha", "one_minus_src_alpha", "dst_alpha",
          "one_minus_dst_alpha", "dst_color", "one_minus_dst_color", "src_alpha_saturate");

namespace {

using draw::Blend;

constexpr auto blend_names = names("normal", "add", "multiply", "screen", "erase", "replace");
constexpr std::array named_blends{Blend::normal(), Blend::add(),   Blend::multiply(),
                                  Blend::screen(), Blend::erase(), Blend::replace()};

struct BlendFactors {
  draw::Factor src = draw::Factor::one;
  draw::Factor dst = draw::Factor::zero;

  static const Table<BlendFactors>& table() {
    static const Table<BlendFactors> table(
        "Blend factors",
        "The node times `src`, plus what is behind it times `dst`, on premultiplied colour and on alpha.",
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
