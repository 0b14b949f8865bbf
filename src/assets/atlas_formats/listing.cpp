#include "assets/atlas_formats/listing.hpp"

#include <cmath>
#include <utility>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "spec/plist.hpp"

namespace offstage::assets {
namespace {

constexpr std::size_t max_atlas_pages = 1'000;
constexpr std::size_t max_atlas_frames = 1'000'000;

int whole_pixels(double number) { return static_cast<int>(std::lround(number)); }

/// Where the stored pixels lie along one axis of the untrimmed picture.
struct TrimAxis {
  int length;
  int start;
};

/// Some packers round the offset from the centre, which leaves `start` on half a pixel. `noted` is where the file
/// says elsewhere that the pixels start, and is trusted only to settle that. Pixels that an offset pushes out of the
/// box widen it about its centre, as the engine shows them too.
TrimAxis place_on_axis(int length, int stored, double start, std::optional<double> noted) {
  if (noted && std::abs(*noted - start) <= 0.5) start = *noted;
  const int first = start == -0.5 ? 0 : static_cast<int>(std::ceil(start - 0.5));
  const int spill = std::max({0, -first, first + stored - length});
  return {std::max(1, length + 2 * spill), first + spill};
}

AtlasFrame frame_of(const PackedFrame& packed) {
  const auto noted = [&](std::size_t i) {
    return packed.noted.size() == 4 ? std::optional(packed.noted[i]) : std::nullopt;
  };
  const int width = whole_pixels(packed.rect.width());
  const int height = whole_pixels(packed.rect.height());
  const TrimAxis across = place_on_axis(whole_pixels(packed.size.x), width, packed.corner.x, noted(0));
  const TrimAxis down = place_on_axis(whole_pixels(packed.size.y), height, packed.corner.y, noted(1));
  const bool is_sideways = packed.turn == Turn::clockwise || packed.turn == Turn::anticlockwise;
  return {.size = {across.length, down.length},
          .trimmed = {across.start, down.start, width, height},
          .stored = {whole_pixels(packed.rect.left), whole_pixels(packed.rect.top), is_sideways ? height : width,
                     is_sideways ? width : height},
          .turn = packed.turn};
}

}  // namespace

std::optional<AtlasFrame> checked_frame(spec::Reader& reader, spec::Offset place, const PackedFrame& packed) {
  const std::size_t failures = reader.failures();
  AtlasFrame frame = frame_of(packed);
  if (frame.size.area() > limits::picture_pixels) {
    reader.fail_at(place, fmt::format("the frame is {} x {}, which is over the limit of {} pixels", frame.size.width,
                                      frame.size.height, limits::picture_pixels));
  }
  if (packed.rect.left < 0 || packed.rect.top < 0)
    reader.fail_at(place,
                   fmt::format("the frame starts at {}, {}, outside its sheet", packed.rect.left, packed.rect.top));
  if (packed.rect.width() < 0 || packed.rect.height() < 0 || packed.size.x < 0 || packed.size.y < 0)
    reader.fail_at(place, "the frame has a negative size");
  return reader.failures() == failures ? std::optional(std::move(frame)) : std::nullopt;
}

double atlas_number(spec::Reader& reader, spec::Offset place, std::string_view key, std::string_view text) {
  const std::optional<double> number = spec::loose_number(text);
  if (number && std::abs(*number) <= limits::atlas_number) return *number;
  reader.fail_at(place, number
                            ? fmt::format("{} is past the limit of {:.0f}", *number, limits::atlas_number)
                            : fmt::format("expected a number in {}, not {}", in_quotes(key), in_quotes(trimmed(text))));
  return 0;
}

void add_page(spec::Reader& reader, spec::Offset place, AtlasPage page, AtlasListing& listing) {
  if (listing.pages.size() == max_atlas_pages) {
    reader.fail_at(place, fmt::format("the atlas has more pages than the limit of {}", max_atlas_pages));
    reader.give_up();
  }
  listing.pages.push_back(std::move(page));
}

void add_frame(spec::Reader& reader, spec::Offset place, AtlasFrame frame, AtlasListing& listing) {
  if (listing.frames.size() == max_atlas_frames) {
    reader.fail_at(place, fmt::format("the atlas has more frames than the limit of {}", max_atlas_frames));
    reader.give_up();
  }
  frame.page = listing.pages.size() - 1;
  listing.frames.push_back(std::move(frame));
}

}  // namespace offstage::assets
