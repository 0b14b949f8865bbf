#include "jobs/inputs/made_scene.hpp"

#include <algorithm>

namespace offstage::jobs {

using spec::Value;

std::string literal(std::string_view text) {
  std::string escaped;
  for (std::size_t braces = 0; (braces = text.find("{{")) != std::string_view::npos; text.remove_prefix(braces + 2)) {
    escaped.append(text.substr(0, braces)).append("{{{{");
  }
  return escaped.append(text);
}

Value frame_scene(const std::filesystem::path& atlas, const assets::AtlasFrame& frame) {
  const Value sprite = Value::object({{"type", "sprite"},
                                      {"id", "sprite"},
                                      {"atlas", literal(atlas.filename().native())},
                                      {"frame", literal(frame.name)}});
  return Value::object(
      {{"size", Value::array({frame.size.width, frame.size.height})}, {"nodes", Value::array({sprite})}});
}

Value emitter_scene(const std::filesystem::path& path, const assets::Emitter& emitter) {
  constexpr int side = 512;
  const double life = std::max(emitter.longest_life(), 0.0);
  const double emitting = emitter.number("duration");
  const Value particles = Value::object({{"type", "particles"},
                                         {"id", "particles"},
                                         {"file", literal(path.filename().native())},
                                         {"position", Value::array({side / 2, side / 2})}});
  return Value::object({{"size", Value::array({side, side})},
                        {"background", "black"},
                        {"duration", (emitting < 0 ? life : emitting) + life},
                        {"nodes", Value::array({particles})}});
}

}  // namespace offstage::jobs
