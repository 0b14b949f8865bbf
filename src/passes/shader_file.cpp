#include "passes/shader_file.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/unicode.hpp"
#include "passes/glsl/arrays.hpp"
#include "passes/glsl/returns.hpp"
#include "passes/glsl/zeroing.hpp"

namespace offstage::passes {
namespace {

using Dialect = draw::ShaderCode::Dialect;

struct Given {
  std::string_view name;
  std::string_view type;
  Giver giver;
  std::size_t length = 0;

  Dialect dialect() const { return name.starts_with("u_") ? Dialect::effect : Dialect::shadertoy; }
};

constexpr std::array<Given, 17> givens{{
    {"u_time", "float", Giver::time},
    {"u_frame", "int", Giver::frame},
    {"u_size", "vec2", Giver::renderer},
    {"iResolution", "vec3", Giver::renderer},
    {"iTime", "float", Giver::time},
    {"iTimeDelta", "float", Giver::frame_time},
    {"iFrame", "int", Giver::frame},
    {"iFrameRate", "float", Giver::frame_rate},
    {"iChannelTime", "float", Giver::time, 4},
    {"iChannelResolution", "vec3", Giver::renderer, 4},
    {"iMouse", "vec4", Giver::usual},
    {"iDate", "vec4", Giver::date},
    {"iSampleRate", "float", Giver::sample_rate},
    {"iChannel0", "sampler2D", Giver::usual},
    {"iChannel1", "sampler2D", Giver::scene},
    {"iChannel2", "sampler2D", Giver::scene},
    {"iChannel3", "sampler2D", Giver::scene},
}};

Error mistake_at(const std::string& file, int line, std::string message) {
  return {Fault::input, std::vector<Diagnostic>{{{.file = file, .line = line}, std::move(message)}}};
}

/// UTF-8, with lines that end in LF.
std::string plain_text(ByteView bytes) {
  if (bytes.size() > limits::text_bytes)
    throw bad_input("a shader of {} bytes is over the limit of {}", bytes.size(), limits::text_bytes);
  std::string text;
  char last = 0;
  for (const char letter : decode_text(bytes)) {
    if (letter == '\0') throw bad_input("it holds a zero byte, so it is not GLSL text");
    if (letter != '\n' || last != '\r') text += letter == '\r' ? '\n' : letter;
    last = letter;
  }
  return text;
}

void find_entry(const glsl::Preprocessed& text, const glsl::Declarations& declared, draw::ShaderCode& code) {
  constexpr std::string_view entries =
      "`vec4 effect(vec2 uv)` or Shadertoy's `void mainImage(out vec4 fragColor, in vec2 fragCoord)`";
  const auto& functions = declared.functions;
  if (functions.contains("main"))
    throw mistake_at(code.file, functions.at("main"), fmt::format("offstage supplies main(); define only {}", entries));
  // A syntax error can hide a function here, and the driver has more to say of that.
  const bool is_shadertoy =
      functions.contains("mainImage") || (!functions.contains("effect") && text.words.contains("mainImage"));
  const std::string entry = is_shadertoy ? "mainImage" : "effect";
  if (!text.words.contains(entry)) throw mistake_at(code.file, 1, fmt::format("a shader must define {}", entries));
  code.dialect = is_shadertoy ? Dialect::shadertoy : Dialect::effect;
  if (functions.contains(entry)) code.entry_line = functions.at(entry);
  code.reads_source = text.words.contains(is_shadertoy ? "iChannel0" : "source");
}

/// A file may declare a given uniform for itself, as it must for other programs.
void check_redeclared(const ShaderUniform& own, const Given& given, const std::string& file) {
  const bool is_near = (given.type == "int" && own.type == "float") ||
                       (given.name == "iResolution" && own.type == "vec2") ||
                       (given.name == "iMouse" && own.type == "vec2");
  if ((own.type == given.type || is_near) && own.length == given.length) return;
  throw mistake_at(file, own.line,
                   fmt::format("offstage gives {} as {}{}; remove this declaration", given.name, given.type,
                               given.length > 0 ? fmt::format("[{}]", given.length) : ""));
}

void add_givens(const glsl::Preprocessed& text, draw::ShaderCode& code, std::vector<ShaderUniform>& uniforms) {
  for (const Given& given : givens) {
    const auto own = std::ranges::find(uniforms, given.name, &ShaderUniform::name);
    if (own != uniforms.end()) {
      if (given.dialect() != code.dialect && given.type == "sampler2D") continue;
      check_redeclared(*own, given, code.file);
      own->giver = given.giver;
    } else if (given.dialect() == code.dialect) {
      const bool is_used = text.words.contains(given.name);
      uniforms.push_back(
          {{std::string(given.name), std::string(given.type), given.length > 0, given.length}, given.giver, is_used});
      if (!is_used) continue;
      code.preamble += fmt::format("uniform {} {}{};\n", given.type, given.name,
                                   given.length > 0 ? fmt::format("[{}]", given.length) : "");
    }
  }
}

ShaderFile read_shader(const std::string& text, std::string name, const glsl::Defines& defines) {
  const glsl::Preprocessed plain = glsl::preprocess(text, defines);
  glsl::check_array_lengths(plain.code, name);
  const glsl::Declarations declared = glsl::declarations_in(plain.code);
  glsl::Insertions insertions = glsl::return_checks_of(plain, text);
  const bool may_fail = !insertions.empty() || plain.words.contains("for") || plain.words.contains("while");
  insertions.merge(glsl::zeroing_of(plain.code, text));
  draw::ShaderCode code{
      .file = std::move(name), .extensions = plain.extensions, .text = glsl::with_insertions(plain.rest, insertions)};
  if (may_fail) code.preamble = "#define OFFSTAGE_MAY_FAIL\n";
  find_entry(plain, declared, code);
  if (declared.varying_line > 0) {
    throw mistake_at(code.file, declared.varying_line,
                     "there is no vertex shader to give this a value; use the function's argument or a uniform");
  }

  ShaderFile file{.words = {plain.words.begin(), plain.words.end()}};
  for (const glsl::Uniform& uniform : declared.uniforms) {
    const std::string_view root = std::string_view(uniform.name).substr(0, uniform.name.find_first_of(".["));
    file.uniforms.push_back(
        {uniform, Giver::scene, declared.mentioned.contains(root) || plain.in_macros.contains(root)});
  }
  add_givens(plain, code, file.uniforms);
  for (const auto& [macro, value] : defines) code.preamble += fmt::format("#define {} {}\n", macro, value);
  for (const ShaderUniform& uniform : file.uniforms) code.uniforms.push_back(uniform.name);
  code.digest = Hasher().add(code.extensions).add(code.preamble).add(code.text).digest();
  file.code = std::make_shared<const draw::ShaderCode>(std::move(code));
  return file;
}

}  // namespace

assets::Loaded<ShaderFile> load_shader(assets::Library& library, const std::filesystem::path& path,
                                       const glsl::Defines& defines) {
  // The code holds its name, so each spelling of a path has its own.
  std::string recipe = "shader " + path.string();
  for (const auto& [name, value] : defines) recipe += fmt::format("\n{} {}", name, value);
  return library.load<ShaderFile>(path, recipe, [&](ByteView bytes, const Digest& /*digest*/) {
    auto file = std::make_shared<const ShaderFile>(read_shader(plain_text(bytes), path.string(), defines));
    return assets::Library::Decoded{std::move(file), 2 * bytes.size()};
  });
}

}  // namespace offstage::passes
