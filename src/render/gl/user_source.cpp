#include "render/gl/user_source.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>

#include "base/strings/printable.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "render/gl/glsl.hpp"

namespace offstage::render::opengl {
namespace {

using Dialect = draw::ShaderCode::Dialect;

/// The renderer's own lines are numbered from past the end of any user's file, as not every driver reports the number
/// of a source string.
constexpr int first_own_line = 2'000'000;

/// Stands before the user's text, out of reach of its macros. A pixel that fails gets what no premultiplied colour can
/// be: blue with no alpha. Red and green hold the line of a missing `return`. A buffer may hold anything, so there
/// red is the line, and the rest are `buffer_mark`. Guarded loops share one count of iterations. An older llvmpipe has
/// such a count for all loops: once that is spent each ends after its first iteration, which a last loop of two shows.
constexpr std::string_view failure_check = R"(
int offstage_unreturned = 0;
int offstage_iterations_left = 65535;
uniform int offstage_last_rounds = 2;
bool offstage_may_iterate() { return --offstage_iterations_left >= 0; }
void offstage_fail(int line) {
  offstage_color = offstage_fills_buffer ? vec4(line, -16777213, 16776931, -16775723)
                                         : vec4(line % 256, line / 256, 255, 0) / 255.0;
}
void offstage_mark_failure() {
  int rounds = 0;
  while (rounds < offstage_last_rounds) ++rounds;
  bool was_cut = rounds < offstage_last_rounds || offstage_iterations_left < 0;
  bool is_shown = all(greaterThan(offstage_depths(offstage_uv()), vec4(0.0)));
  int line = was_cut ? 0 : min(offstage_unreturned, 65535);
  if (is_shown && (was_cut || line > 0)) offstage_fail(line);
}
)";
constexpr std::array<float, 3> buffer_mark{-16'777'213, 16'776'931, -16'775'723};

/// A compiler drops all that follows a loop with no way out, and the colour is then whatever lay in memory. So the
/// check has a way round the user's code, never taken, and the colour starts as a failure.
std::string with_failure_check(std::string_view call) {
  return fmt::format("offstage_fail(0); if (offstage_last_rounds > 0) {{ {} }} offstage_mark_failure();", call);
}

bool skip(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text = trimmed(text.substr(start.size()));
  return true;
}

std::optional<int> take_number(std::string_view& text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc()) return std::nullopt;
  text = {end, text.end()};
  return number;
}

/// Takes `0:3(10):` as Mesa writes it, `0(3) :` as NVIDIA does, or `ERROR: 0:3:`. 0 if there is none.
int take_line_number(std::string_view& text) {
  skip(text, "ERROR:");
  std::string_view rest = text;
  if (!take_number(rest) || !(skip(rest, ":") || skip(rest, "("))) return 0;
  const std::optional<int> line = take_number(rest);
  const std::size_t colon = rest.find(':');
  if (!line || colon == std::string_view::npos) return 0;
  text = trimmed(rest.substr(colon + 1));
  return *line;
}

int line_at(std::string_view text, std::size_t place) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, place), '\n'));
}

/// A linker gives no line, but it names a function or a variable: `name', or `type name(parameters)'.
int line_named_in(std::string_view message, const draw::ShaderCode& code) {
  const std::size_t quote = message.find('`');
  if (quote == std::string_view::npos) return code.entry_line;
  std::string_view name = message.substr(quote + 1);
  name = name.substr(0, name.find_first_of("'("));
  name = name.substr(name.rfind(' ') + 1);
  const auto is_word_at = [&](std::size_t place) {
    const char letter = place < code.text.size() ? code.text[place] : ' ';
    return letter == '_' || (letter >= '0' && letter <= '9') || ((letter | 32) >= 'a' && (letter | 32) <= 'z');
  };
  for (auto at = code.text.find(name); at != std::string::npos; at = code.text.find(name, at + 1)) {
    if (!is_word_at(at - 1) && !is_word_at(at + name.size())) return line_at(code.text, at);
  }
  return code.entry_line;
}

/// Mesa takes a character beyond ASCII, such as a web page's no-break space, for the end of the file.
std::string explained(std::string_view message, int line, std::string_view text) {
  if (message.find("syntax error") == std::string_view::npos) return printable(message);
  while (--line > 0) text.remove_prefix(text.find('\n') + 1);
  text = text.substr(0, text.find('\n'));
  while (!text.empty() && !text.starts_with("//")) {
    if (text.starts_with("/*")) text.remove_prefix(std::min(text.find("*/"), text.size() - 1));
    if (const std::uint32_t character = take_code_point(text); character > 0x7F) {
      return fmt::format("{}; GLSL takes U+{:04X} only in a comment", printable(message), character);
    }
  }
  return printable(message);
}

/// What an error in the call of the user's function says about the user's file.
Diagnostic from_own_line(std::string_view message, const draw::ShaderCode& code) {
  const int last_line = line_at(code.text, code.text.find_last_not_of(" \t\n"));
  if (message.find("syntax error") != std::string_view::npos)
    return {{.line = last_line}, "the file ends too early: a } or ; is missing"};
  if (message.find("nterminated") != std::string_view::npos) return {{.line = last_line}, std::string(message)};
  return {{.line = code.entry_line},
          code.dialect == Dialect::effect
              ? "the shader must define `vec4 effect(vec2 uv)`"
              : "the shader must define `void mainImage(out vec4 fragColor, in vec2 fragCoord)`"};
}

/// `line` is that of a missing `return`, or 0.
Error failure_at(int line, const draw::ShaderCode& code) {
  if (line > 0)
    return bad_input("for some pixels the function gets here, to its end, with no `return`").at(code.place_of(line));
  return bad_input("for some pixels its loops never end, or pass the limit of 65535 iterations in all")
      .at(code.place_of(code.entry_line));
}

}  // namespace

bool may_fail(const draw::ShaderCode& code) { return code.preamble.starts_with("#define OFFSTAGE_MAY_FAIL"); }

void check_for_failure(std::span<const image::Rgba8> pixels, const draw::ShaderCode& code) {
  const auto mark = std::ranges::find_if(pixels, [](image::Rgba8 pixel) { return pixel.blue - pixel.alpha == 255; });
  if (mark != pixels.end()) throw failure_at(mark->red + 256 * mark->green, code);
}

void check_for_failure(std::span<const Float4> texels, const draw::ShaderCode& code) {
  const auto mark = std::ranges::find_if(
      texels, [](const Float4& texel) { return std::ranges::equal(std::span(texel).subspan<1>(), buffer_mark); });
  if (mark != texels.end()) throw failure_at(static_cast<int>(mark->front()), code);
}

std::string with_own_names(std::string_view text) {
  constexpr std::string_view suffix = draw::ShaderCode::name_suffix;
  std::string plain(text);
  for (auto at = plain.find(suffix); at != std::string::npos; at = plain.find(suffix, at))
    plain.erase(at, suffix.size());
  return plain;
}

std::string fragment_source(const draw::ShaderCode& code) {
  const bool is_effect = code.dialect == Dialect::effect;
  const std::string_view effect_switch = code.reads_source ? "#define OFFSTAGE_SOURCE" : "";
  const std::string_view call = is_effect ? "offstage_store(effect(offstage_uv()));"
                                          : "vec4 offstage_c = vec4(0.0); mainImage(offstage_c, offstage_coord().xy); "
                                            "offstage_store(offstage_c);";
  return fmt::format(
      "#version 330 core\n{0}#line {1} 0\n{2}\n{3}{4}{5}#line 1 0\n{6}\n\n#line {1} 0\nvoid main() {{ {7} }}\n",
      code.extensions, first_own_line, is_effect ? effect_switch : "#define OFFSTAGE_SHADERTOY", glsl::user_frag,
      may_fail(code) ? failure_check : "", code.preamble, code.text,
      may_fail(code) ? with_failure_check(call) : std::string(call));
}

std::vector<Diagnostic> errors_in_log(std::string_view log, const draw::ShaderCode& code) {
  const int last_line = line_at(code.text, code.text.find_last_not_of(" \t\n"));
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> consequences;
  for (std::string_view rest = log; !rest.empty();) {
    std::string_view message = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), message.size() + 1));
    const int line = take_line_number(message);
    const std::string lowered = lower_case(message);
    if (lowered.starts_with("warning") || lowered.starts_with("preprocessor warning")) continue;
    if (!skip(message, "error:") && !skip(message, "preprocessor error:") && line == 0) continue;
    if (line >= first_own_line) {
      consequences.push_back(from_own_line(message, code));
      continue;
    }
    const Diagnostic error{{.line = line > 0 ? std::min(line, last_line) : line_named_in(message, code)},
                           explained(message, std::min(line, last_line), code.text)};
    if (std::ranges::count(errors, error) == 0) errors.push_back(error);
  }
  if (!errors.empty()) return errors;
  if (!consequences.empty()) return {consequences.front()};
  return {{{.line = code.entry_line}, "the driver refuses this shader: " + printable(log)}};
}

}  // namespace offstage::render::opengl
