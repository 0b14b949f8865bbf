#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "assets/atlas.hpp"
#include "spec/reader.hpp"

// What the readers of all formats share.
namespace offstage::assets {

/// What every format says of a frame, in its own way.
struct PackedFrame {
  Rect rect;    ///< Its corner in the sheet, and its trimmed size before rotation.
  Vec2 size;    ///< Untrimmed.
  Vec2 corner;  ///< Of the trimmed picture in the untrimmed one, y down.
  Turn turn = Turn::none;
  std::vector<double> noted;  ///< A second, unreliable account of the trimmed rectangle.
};

/// On whole pixels. Nothing if it fails, which it does at `place`.
std::optional<AtlasFrame> checked_frame(spec::Reader& reader, spec::Offset place, const PackedFrame& packed);

/// The number that `text` gives to `key`, or 0 if it fails.
double atlas_number(spec::Reader& reader, spec::Offset place, std::string_view key, std::string_view text);

/// These two give up at the limit. A frame goes on the last page.
void add_page(spec::Reader& reader, spec::Offset place, AtlasPage page, AtlasListing& listing);
void add_frame(spec::Reader& reader, spec::Offset place, AtlasFrame frame, AtlasListing& listing);

/// Which of several with one name keeps it.
enum class Namesake : std::uint8_t { first, last };

/// Calls the others `NAME#2`, `NAME#3` and so on, passing over names that are taken.
template <class Named>
void number_namesakes(std::vector<Named>& all, Namesake keeper) {
  struct Use {
    const Named* keeper = nullptr;
    int number = 1;
  };
  std::unordered_map<std::string, Use> uses;
  for (const Named& each : all) {
    Use& use = uses[each.name];
    if (use.keeper == nullptr || keeper == Namesake::last) use.keeper = &each;
  }
  for (Named& each : all) {
    Use& use = uses.at(each.name);
    if (use.keeper == &each) continue;
    const std::string shared = each.name;
    while (uses.contains(each.name)) each.name = fmt::format("{}#{}", shared, ++use.number);
  }
}

}  // namespace offstage::assets
