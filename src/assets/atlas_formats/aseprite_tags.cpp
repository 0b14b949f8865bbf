#include <cmath>
#include <utility>

#include "assets/atlas_formats/formats.hpp"
#include "assets/atlas_formats/frame_entry.hpp"
#include "assets/atlas_formats/listing.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "spec/plist.hpp"

namespace offstage::assets {
namespace {

/// Fills in all but its name. The result says why it cannot be played, or is empty.
std::string read_aseprite_tag(const spec::Value& entry, std::span<const int> untimed, AtlasTag& tag) {
  const auto end = [&](std::string_view key) {
    const spec::Value* value = last_member(entry, key);
    return value != nullptr ? spec::loose_number(*value).value_or(NAN) : NAN;
  };
  const double from = end("from");
  const double to = end("to");
  if (from != std::floor(from) || to != std::floor(to)) return R"(needs whole numbers as "from" and "to")";
  if (from < 0 || to < from || to >= static_cast<double>(untimed.size() - 1))
    return fmt::format("runs from frame {} to {}, and the atlas has frames 0 to {}", from, to, untimed.size() - 2);
  tag.first = static_cast<int>(from);
  tag.last = static_cast<int>(to);
  if (untimed[tag.last + 1] != untimed[tag.first])
    return fmt::format(R"(has a frame without a "duration" from 1 to {:.0f} milliseconds)", limits::atlas_number);

  const spec::Value* written = last_member(entry, "direction");
  if (written == nullptr) return {};
  const std::string direction = written->is_string() ? written->string() : "";
  tag.is_reversed = direction == "reverse" || direction == "pingpong_reverse";
  tag.turns_back = direction == "pingpong" || direction == "pingpong_reverse";
  if (tag.is_reversed || tag.turns_back || direction == "forward") return {};
  return fmt::format(R"(has the "direction" {}, not "forward", "reverse", "pingpong" or "pingpong_reverse")",
                     written->describe());
}

}  // namespace

std::vector<AtlasTag> read_aseprite_tags(const spec::Document& document, const spec::Value& listed,
                                         std::span<const AtlasFrame> frames) {
  // How many frames before each have no duration.
  std::vector<int> untimed{0};
  for (const AtlasFrame& frame : frames) {
    const bool is_timed = frame.milliseconds >= 1 && frame.milliseconds <= limits::atlas_number;
    untimed.push_back(untimed.back() + (is_timed ? 0 : 1));
  }
  std::vector<AtlasTag> tags;
  std::vector<spec::Remark> flaws;
  std::vector<std::size_t> flawed;
  for (const spec::Value& entry : listed.items()) {
    const spec::Value* name = last_member(entry, "name");
    if (name == nullptr) continue;
    AtlasTag tag{.name = name->is_string() ? name->string() : name->describe()};
    if (const std::string flaw = read_aseprite_tag(entry, untimed, tag); !flaw.empty()) {
      flaws.push_back({entry.offset(), fmt::format("the tag {} {}", in_quotes(tag.name), flaw)});
      flawed.push_back(tags.size());
      tag.flaw = flaws.back().message;
    }
    tags.push_back(std::move(tag));
  }
  if (const std::vector<Diagnostic> placed = document.locate(std::move(flaws)); !document.text.empty()) {
    for (std::size_t i = 0; i < placed.size(); ++i) tags[flawed[i]].flaw = placed[i].text();
  }
  number_namesakes(tags, Namesake::first);
  return tags;
}

}  // namespace offstage::assets
