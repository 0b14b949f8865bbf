#include "passes/shader_file.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "passes/glsl/arrays.hpp"
#include "passes/glsl/loops.hpp"
#include "passes/glsl/returns.hpp"
#include "passes/glsl/webgl.hpp"
#include "passes/glsl/zeroing.hpp"
#include "passes/shader_text.hpp"

namespace offstage::passes {
namespace {

using Dialect = draw::ShaderCode::Dialect;

struct Given {
  std::string_view name;
  std::string_view type;
  Provider provider;
  std::size_t length = 0;

  Dialect dialect() const { return name.starts_with("u_") ? Dialect::effect : Dialect::shadertoy; }
};

constexpr std::array<Given, 17> givens{{
    {"u_time", "float", Provider::time},
    {"u_frame", "int", Provider::frame},
    {"u_size", "vec2", Provider::renderer},
    {"iResolution", "vec3", Provider::renderer},
    {"iTime", "float", Provider::time},
    {"iTimeDelta", "float", Provider::frame_time},
    {"iFrame", "int", Provider::frame},
    {"iFrameRate", "float", Provider::frame_rate},
    {"iChannelTime", "float", Provider::time, 4},
    {"iChannelResolution", "vec3", Provider::renderer, 4},
    {"iMouse", "vec4", Provider::usual},
    {"iDate", "vec4", Provider::date},
    {"iSampleRate", "float", Provider::sample_rate},
    {"iChannel0", "sampler2D", Provider::usual},
    {"iChannel1", "sampler2D", Provider::scene},
    {"iChannel2", "sampler2D", Provider::scene},
    {"iChannel3", "sampler2D", Provider::scene},
}};

Error mistake_at(const std::string& file, int line, std::string message) {
  return {Fault::input, std::vector<Diagnostic>{{{.file = file, .line = line}, std::move(message)}}};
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
      own->provider = given.provider;
    } else if (given.dialect() == code.dialect) {
      const bool is_used = text.words.contains(given.name);
      uniforms.push_back({{std::string(given.name), std::string(given.type), given.length > 0, given.length},
                          given.provider,
                          is_used});
      if (!is_used) continue;
      code.preamble += fmt::format("uniform {} {}{};\n", given.type, given.name,
                                   given.length > 0 ? fmt::format("[{}]", given.length) : "");
    }
  }
}

/// Shadertoy sets this macro to 1 on a computer and to 0 on a phone.
constexpr std::string_view performance = "HW_PERFORMANCE";

bool asks_for_mipmaps(const glsl::Preprocessed& text) {
  if (text.words.contains("textureGrad")) return true;
  for (glsl::Tokens rest = text.code; !rest.empty(); rest = rest.subspan(1)) {
    if (rest.front().text != "textureLod") continue;
    int depth = 0;
    bool is_zero = true;  // The argument so far.
    for (rest = rest.subspan(1); !rest.empty(); rest = rest.subspan(1)) {
      const std::string_view token = rest.front().text;
      if (token == "(") ++depth;
      if (token == ")" && --depth == 0) break;
      is_zero = (token == "," && depth == 1) ||
                (is_zero && token.find_first_not_of("0.f") == std::string_view::npos && token != "f");
    }
    if (rest.empty() || !is_zero) return !rest.empty();
  }
  return false;
}

ShaderFile read_shader(const ShaderText& whole, const std::string& name, const glsl::Defines& defines) {
  const std::string& text = whole.text;
  const glsl::Preprocessed plain = glsl::preprocess(text, defines);
  glsl::check_array_lengths(plain.code, name);
  const glsl::Declarations declared = glsl::declarations_in(plain.code);
  glsl::Insertions insertions = glsl::return_checks_of(plain, text);
  const bool may_fail = !insertions.empty() || plain.words.contains("for") || plain.words.contains("while");
  insertions.merge(glsl::loop_guards_of(plain.rest));
  insertions.merge(glsl::zeroing_of(plain.code, text));
  draw::ShaderCode code{.file = name,
                        .stretches = whole.stretches,
                        .reads_mipmaps = asks_for_mipmaps(plain),
                        .extensions = plain.extensions + glsl::extensions_for_webgl(plain),
                        .text = glsl::with_insertions(plain.rest, insertions)};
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
        {uniform, Provider::scene, declared.mentioned.contains(root) || plain.in_macros.contains(root)});
  }
  add_givens(plain, code, file.uniforms);
  code.preamble += glsl::macros_for_webgl(plain, defines);
  for (const auto& [macro, value] : defines) code.preamble += fmt::format("#define {} {}\n", macro, value);
  for (const ShaderUniform& uniform : file.uniforms) code.uniforms.push_back(uniform.name);
  code.digest = Hasher().add(code.extensions).add(code.preamble).add(code.text).digest();
  file.code = std::make_shared<const draw::ShaderCode>(std::move(code));
  return file;
}

/// The same, with each mistake placed in the file that holds it. A file may define Shadertoy's macro for itself.
ShaderFile read_whole(const ShaderText& whole, const std::string& name, const glsl::Defines& own,
                      const glsl::Defines& all) {
  try {
    const bool takes_macro = whole.text.find(performance) != std::string::npos &&
                             !glsl::preprocess(whole.text, all).defined.contains(performance);
    return read_shader(whole, name, takes_macro ? all : own);
  } catch (const Error& error) {
    const draw::ShaderCode lines{.file = name, .stretches = whole.stretches};
    std::vector<Diagnostic> placed = error.diagnostics();
    for (Diagnostic& each : placed) each.place = lines.place_of(each.place.line);
    throw Error(error.fault(), std::move(placed));
  }
}

}  // namespace

LoadedShader load_shader(assets::Library& library, const std::filesystem::path& path, const glsl::Defines& defines) {
  glsl::Defines all = defines;
  all.emplace(performance, "1");
  ShaderText whole = read_with_includes(library, path, all);
  // The code holds its files' names, so each spelling of a path has its own.
  Hasher recipe;
  for (const assets::File& file : whole.files) recipe.add(file.path.string()).add(file.digest);
  for (const auto& [name, value] : defines) recipe.add(name).add(value);
  const auto decode = [&](ByteView /*bytes*/, const Digest& /*digest*/) {
    auto file = std::make_shared<const ShaderFile>(read_whole(whole, path.string(), defines, all));
    return assets::Library::Decoded{std::move(file), 2 * whole.text.size()};
  };
  auto content = library.load<ShaderFile>(path, "shader " + recipe.digest().hex(), decode).content;
  return {std::move(content), std::move(whole.files)};
}

}  // namespace offstage::passes
