#include "jobs/run/light_scene.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <system_error>

#include "base/error.hpp"

namespace offstage::jobs {
namespace {

using spec::Value;

constexpr std::uintmax_t max_bytes = 65'536;
constexpr double max_pixels = 2'500'000;
/// These may draw any number of times in a frame, or run the user's GLSL.
constexpr std::array<std::string_view, 5> heavy_types{"brush", "motion_blur", "particles", "shader", "trail"};

bool is_light(const Value& value);

/// A variable may stand for a type, a pass or a list of passes, and so for a heavy one.
bool is_light_member(const spec::Member& member) {
  const Value& value = member.value;
  if (member.key == "type" && value.is_string()) {
    return std::ranges::count(heavy_types, value.string()) == 0 && value.string().find("{{") == std::string::npos;
  }
  const bool lists_passes = member.key == "passes" || member.key == "backdrop";
  if (lists_passes && !(value.is_array() && std::ranges::all_of(value.items(), &Value::is_object))) return false;
  return member.key != "textures" && is_light(value);
}

bool is_light(const Value& value) {
  return std::ranges::all_of(value.items(), is_light) && std::ranges::all_of(value.members(), is_light_member);
}

bool has_few_pixels(const Value& root, double scale) {
  const std::span<const Value> sides = root.place_of("size").items();
  return sides.size() == 2 && std::ranges::all_of(sides, &Value::is_number) &&
         sides[0].number() * sides[1].number() * scale * scale <= max_pixels;
}

}  // namespace

bool is_light_scene(const std::filesystem::path& path, double scale, Loader& loader) {
  std::error_code not_a_file;
  if (std::filesystem::file_size(path, not_a_file) > max_bytes || not_a_file) return false;
  try {
    const auto document = loader.document(path);
    return has_few_pixels(document->root, scale) && is_light(document->root);
  } catch (const Error&) {
    return false;  // Loading it will say why.
  }
}

}  // namespace offstage::jobs
