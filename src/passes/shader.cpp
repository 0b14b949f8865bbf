#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "passes/kinds.hpp"
#include "passes/shader_file.hpp"
#include "passes/uniform_value.hpp"
#include "scene/evaluate/canvas.hpp"
#include "scene/load/picture_file.hpp"
#include "scene/load/scene_reader.hpp"
#include "scene/uv.hpp"

namespace offstage::passes {
namespace {

using spec::Value;

enum class InputFilter : std::uint8_t { linear, nearest, mipmap };

}  // namespace
}  // namespace offstage::passes

template <>
inline constexpr auto offstage::spec::names_of<offstage::passes::InputFilter> = names("linear", "nearest", "mipmap");

namespace offstage::passes {
namespace {

struct ShaderInput {
  scene::PictureFile image;
  std::optional<scene::TextureName> texture;
  bool previous = false;
  std::optional<InputFilter> filter;
  std::optional<draw::Wrap> wrap;

  static const spec::FieldTable<ShaderInput>& table() {
    static const spec::FieldTable<ShaderInput> table(
        "Shader input", "What a `sampler2D` shows, upright. It is premultiplied, unless a shader stored it in floats.",
        {spec::field<&ShaderInput::image>("image", "A picture"),
         spec::field<&ShaderInput::texture>("texture", "A render texture, in place of `image`"),
         spec::field<&ShaderInput::previous>(
             "previous", "Shows the last frame of a `texture` that persists, so that textures may read each other"),
         spec::field<&ShaderInput::filter>(
             "filter",
             "Between its pixels. Without it, `mipmap` if the shader asks for a level with "
             "`textureLod` or `textureGrad`, and else `linear`"),
         spec::field<&ShaderInput::wrap>(
             "wrap",
             "Beyond its edges. Without it, `repeat` for an `image` of a Shadertoy shader, and "
             "else `clamp`")});
    return table;
  }

  void finish(spec::Reader& reader, const Value& value) const {
    if ((value.find("image") == nullptr) == (value.find("texture") == nullptr))
      reader.fail(value, R"(an input needs either an "image" or a "texture")");
    if (previous && texture) scene::SceneReader::of(reader).textures().look_back(value.place_of("texture"));
    if (previous && value.find("texture") == nullptr)
      reader.fail(value.place_of("previous"), R"(only a "texture" has a previous frame)");
    if (const PixelSize size = image ? image->size : PixelSize{}; std::max(size.width, size.height) > limits::side) {
      reader.fail(value.place_of("image"), "a shader's input of {} x {} pixels is over the limit of {} a side",
                  size.width, size.height, limits::side);
    }
  }
};

/// An object whose keys are names in the shader. It is read once the shader is.
template <class Meaning>
struct Named {
  std::span<const spec::Member> members;
};

struct DefineText;

}  // namespace
}  // namespace offstage::passes

template <class Meaning>
struct offstage::spec::Codec<offstage::passes::Named<Meaning>> {
  static void read(Reader& reader, const Value& value, const Range& /*range*/, passes::Named<Meaning>& result) {
    if (!value.is_object()) reader.fail_expecting(value, "an object of names and values");
    result.members = value.members();
  }
  static Form form(Schema& schema, const Range& range) {
    if constexpr (std::same_as<Meaning, passes::ShaderInput>)
      return map_form(Codec<passes::ShaderInput>::form(schema, range));
    if constexpr (std::same_as<Meaning, passes::DefineText>) {
      return map_form(
          {Value::object({{"type", Value::array({"number", "boolean", "string"})}}), "number, boolean or string"});
    }
    return map_form({true, "value"});
  }
};

namespace offstage::passes {
namespace {

/// It cannot end its line, its statement or its block, or start a comment.
bool is_expression(std::string_view text) {
  constexpr std::string_view signs = " .,+-*/%()[]<>=!&|^~?:0123456789";
  const auto is_allowed = [&](char c) {
    return signs.find(c) != std::string_view::npos || glsl::is_identifier({&c, 1});
  };
  return std::ranges::all_of(text, is_allowed) && text.find("//") == std::string_view::npos &&
         text.find("/*") == std::string_view::npos;
}

glsl::Defines read_defines(spec::Reader& reader, std::span<const spec::Member> members) {
  glsl::Defines defines;
  for (const auto& [name, value, offset] : members) {
    if (!glsl::is_identifier(name) || name.starts_with("GL_") || name.starts_with("__") || name == "defined") {
      reader.fail_at(offset, fmt::format("{} cannot be the name of a macro", in_quotes(name)));
    } else if (value.is_boolean()) {
      defines[name] = value.boolean() ? "1" : "0";
    } else if (value.is_number()) {
      // A whole number that is too large for an int must be written as a float.
      const bool is_large = std::abs(value.number()) > UINT32_MAX;
      defines[name] = is_large ? fmt::format("{:e}", value.number()) : fmt::format("{}", value.number());
    } else if (!value.is_string()) {
      reader.fail_expecting(value, "a number, a boolean or a string");
    } else if (is_expression(value.string())) {
      defines[name] = value.string();
    } else {
      reader.fail(value, "a define is one GLSL expression, with no line break, comment, quote, #, ; or brace, not {}",
                  value.describe());
    }
  }
  return defines;
}

/// Empty for what only the scene or the renderer can give.
std::vector<double> given_value(const ShaderUniform& uniform, const Instant& when) {
  switch (uniform.provider) {
    case Provider::time: return std::vector(std::max<std::size_t>(1, uniform.length), when.seconds);
    case Provider::frame: return {static_cast<double>(when.frame)};
    case Provider::frame_rate: return {when.fps};
    case Provider::frame_time: return {1 / when.fps};
    case Provider::date: return {2000, 0, 1, when.seconds};
    case Provider::sample_rate: return {44'100};
    default: return {};
  }
}

bool is_sampler(const ShaderUniform& uniform) { return uniform.type == "sampler2D" && !uniform.is_array; }

bool is_open_to_scene(const ShaderUniform& uniform) {
  return uniform.provider == Provider::scene || uniform.provider == Provider::usual ||
         uniform.provider == Provider::date;
}

struct ShaderPass final : scene::Pass {
  std::string file;
  Named<UniformValue> uniforms;
  Named<ShaderInput> inputs;
  Named<DefineText> defines;
  Animated<double> reach;

  static const spec::FieldTable<ShaderPass>& table() {
    using spec::field;
    static const spec::FieldTable<ShaderPass> table(
        "Shader pass",
        "Runs GLSL 330 over the owner's box or, without one, its content's bounds. See [Shaders](shaders.md).",
        {field<&ShaderPass::file>("file", "It defines `vec4 effect(vec2 uv)`, or Shadertoy's `mainImage`").required(),
         field<&ShaderPass::uniforms>("uniforms",
                                      "A value for each uniform that the file declares. Any may be animated"),
         field<&ShaderPass::inputs>("inputs", "A picture or texture for each `sampler2D`"),
         field<&ShaderPass::defines>("defines", "Macros that stand before the file. A boolean becomes 1 or 0"),
         field<&ShaderPass::reach>("reach", "Pixels that it may draw outside the box")
             .at_least(0)
             .up_to_limit(limits::side)});
    return table;
  }

  void finish(spec::Reader& reader, const Value& value) override {
    const std::size_t failures = reader.failures();
    const glsl::Defines macros = read_defines(reader, defines.members);
    if (reader.failures() == failures) load(scene::SceneReader::of(reader), value, macros);
    for (const spec::Member& member : inputs.members) read_input(reader, member);
    if (inputs_.size() > limits::shader_inputs)
      reader.fail(value.place_of("inputs"), "{} inputs are over the limit of {}", inputs_.size(),
                  limits::shader_inputs);
    if (shader_) {
      for (const spec::Member& member : uniforms.members) read_uniform(reader, member);
      warn_of_unset(reader, value);
      warn_of_unused_defines(reader);
    }
    // They point into the document.
    uniforms = {};
    inputs = {};
    defines = {};
  }

  bool is_shader() const override { return true; }

  void describe(const scene::PassSite& site, std::vector<draw::Pass>& passes) const override {
    const scene::Texture* canvas =
        site.owner == scene::PassSite::Owner::canvas ? site.inherited->stage->texture : nullptr;
    draw::Shader call{
        .code = shader_->code, .reach = reach.at(site.when), .fills_buffer = canvas != nullptr && canvas->is_buffer};
    for (const ShaderUniform& uniform : shader_->uniforms) {
      // Leaving out a time that is not used lets a still picture be known for one.
      std::vector<double> numbers = uniform.is_used ? given_value(uniform, site.when) : std::vector<double>();
      if (!numbers.empty()) call.uniforms.push_back({uniform.name, std::move(numbers)});
    }
    for (const auto& [name, value] : values_) {
      std::erase_if(call.uniforms, [&own = name](const auto& given) { return given.name == own; });
      call.uniforms.push_back({name, value.at(site.when)});
    }
    for (const auto& [name, input] : inputs_) call.inputs.push_back(show(name, input, site));
    passes.emplace_back(std::move(call));
  }

 private:
  void load(scene::SceneReader& scene_reader, const Value& value, const glsl::Defines& macros) {
    const Value* name = value.find("file");
    if (name == nullptr) return;
    if (!name->is_string() || name->string().empty()) {
      if (name->is_string() || !file.empty()) scene_reader.fail_expecting(*name, "a file's name");
      return;
    }
    try {
      const LoadedShader loaded = load_shader(scene_reader.library(), scene_reader.path_of(*name), macros);
      shader_ = loaded.content;
      for (const assets::File& each : loaded.files) scene_reader.note_shader(each, shader_->code);
    } catch (const Error& error) {
      scene_reader.fail(*name, error);
    }
  }

  std::string hint_for(std::string_view key, bool as_input) const {
    std::vector<std::string_view> known;
    for (const ShaderUniform& each : shader_->uniforms) {
      if (is_open_to_scene(each) && is_sampler(each) == as_input) known.emplace_back(each.name);
    }
    const std::string hint = spelling_hint(key, known);
    return hint.empty() && !known.empty() && known.size() <= 8 ? "; it takes " + alternatives(known) : hint;
  }

  /// The declaration that a key of `uniforms` or `inputs` names. Null if it fails.
  const ShaderUniform* find(spec::Reader& reader, const spec::Member& member, bool as_input) const {
    const auto found = std::ranges::find(shader_->uniforms, member.key, &ShaderUniform::name);
    const std::string name = in_quotes(member.key);
    if (found == shader_->uniforms.end()) {
      const std::string hint =
          reader.hints().hint(member.key, shader_->uniforms.size(), [&] { return hint_for(member.key, as_input); });
      reader.fail_at(member.offset,
                     fmt::format("{} declares no {} {}{}", file, as_input ? "sampler" : "uniform", name, hint));
    } else if (!is_open_to_scene(*found)) {
      reader.fail_at(member.offset, fmt::format("{} is given by offstage, and cannot be set", name));
    } else if (is_sampler(*found) != as_input) {
      reader.fail_at(member.offset, as_input
                                        ? fmt::format(R"({} is not a sampler2D, so it cannot be in "inputs")", name)
                                        : fmt::format(R"({} is a sampler, so it belongs in "inputs")", name));
    } else {
      return &*found;
    }
    return nullptr;
  }

  void read_input(spec::Reader& reader, const spec::Member& member) {
    if (shader_) find(reader, member, true);
    spec::read(reader, member.value, inputs_.emplace_back(member.key, ShaderInput{}).second);
  }

  void read_uniform(spec::Reader& reader, const spec::Member& member) {
    const ShaderUniform* declared = find(reader, member, false);
    if (declared == nullptr) return;
    const spec::Reader::Scope scope(reader, reader.seed().with("uniforms").with(member.key));
    values_.emplace_back(member.key, UniformValue(reader, member.value, *declared));
  }

  void warn_of_unset(spec::Reader& reader, const Value& value) const {
    for (const ShaderUniform& uniform : shader_->uniforms) {
      // A channel of Shadertoy's has no line, as the file does not declare it.
      if (uniform.provider != Provider::scene || uniform.has_initialiser || (uniform.line == 0 && !uniform.is_used))
        continue;
      const std::string_view key = is_sampler(uniform) ? "inputs" : "uniforms";
      if (std::ranges::count((is_sampler(uniform) ? inputs.members : uniforms.members), uniform.name,
                             &spec::Member::key) > 0)
        continue;
      Place place = shader_->code->place_of(uniform.line);
      if (place.file == shader_->code->file) place.file = file;
      const Diagnostic unset{std::move(place),
                             fmt::format(R"({} has nothing in "{}", so it is {})", in_quotes(uniform.name), key,
                                         is_sampler(uniform) ? "transparent" : "0")};
      reader.warn(value.place_of(key), unset.text());
    }
  }

  void warn_of_unused_defines(spec::Reader& reader) const {
    for (const spec::Member& member : defines.members) {
      if (std::ranges::binary_search(shader_->words, member.key)) continue;
      const std::vector<std::string>& words = shader_->words;
      const std::string hint = reader.hints().hint(member.key, words.size(), [&] {
        return spelling_hint(member.key, std::vector<std::string_view>(words.begin(), words.end()));
      });
      reader.warn_at(member.offset, fmt::format("{} does not use {}{}", file, in_quotes(member.key), hint));
    }
  }

  draw::Shader::Input show(const std::string& name, const ShaderInput& input, const scene::PassSite& site) const {
    const auto show_frame = input.previous ? scene::show_previous_frame : scene::show_texture;
    draw::Source source = input.texture ? show_frame(site.inherited->stage->scene.textures[input.texture->index],
                                                     site.when, *site.inherited)
                                        : draw::Source{input.image, PixelRect::of(input.image->size)};
    const InputFilter filter =
        input.filter.value_or(shader_->code->reads_mipmaps ? InputFilter::mipmap : InputFilter::linear);
    source.filter = filter == InputFilter::nearest ? draw::Filter::nearest : draw::Filter::linear;
    const bool tiles = input.image && shader_->code->dialect == draw::ShaderCode::Dialect::shadertoy;
    return {name, std::move(source), input.wrap.value_or(tiles ? draw::Wrap::repeat : draw::Wrap::clamp),
            filter == InputFilter::mipmap};
  }

  std::shared_ptr<const ShaderFile> shader_;
  std::vector<std::pair<std::string, UniformValue>> values_;
  std::vector<std::pair<std::string, ShaderInput>> inputs_;
};

}  // namespace

scene::PassKind shader_kind() { return scene::PassKind::of<ShaderPass>("shader"); }

}  // namespace offstage::passes
