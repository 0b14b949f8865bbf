#include "image/codec/png/apng_reader.hpp"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "image/codec/reading.hpp"

namespace offstage::image {
namespace {

struct ApngFrame {
  ByteView control;  ///< What its fcTL chunk holds.
  std::vector<ByteView> data{};
  bool is_still_picture = false;
};

std::vector<ApngFrame> apng_frames(std::span<const PngChunk> chunks) {
  std::vector<ApngFrame> frames;
  std::uint32_t number = 0;
  for (const auto& [type, data] : chunks) {
    if (type == "IDAT" && frames.size() == 1) {
      frames.back().data.push_back(data);
      frames.back().is_still_picture = true;
    }
    if (type != "fcTL" && type != "fdAT") continue;
    if (data.size() < 4 || big_endian(data.first(4)) != number++ || (type == "fdAT" && frames.empty())) {
      throw damaged("PNG", "a frame is missing or out of order");
    }
    type == "fcTL" ? frames.push_back({data}) : frames.back().data.push_back(data.subspan(4));
  }
  return frames;
}

void add_apng_frame(Reel& reel, ApngFrame frame, PixelSize size,
                    const std::shared_ptr<const PngFrameDecoder>& decoder) {
  const ByteView control = frame.control;
  if (control.size() != 26 || control[24] > 2 || control[25] > 1) throw damaged("PNG", "a frame's header is wrong");
  const auto word = [&](std::size_t index) -> std::int64_t { return big_endian(control.subspan(4 * index, 4)); };
  if (word(1) == 0 || word(2) == 0 || word(1) + word(3) > size.width || word(2) + word(4) > size.height) {
    throw damaged("PNG", "a frame lies outside the picture");
  }
  const PixelRect place{static_cast<int>(word(3)), static_cast<int>(word(4)), static_cast<int>(word(1)),
                        static_cast<int>(word(2))};
  if (frame.is_still_picture && place.size() != size) throw damaged("PNG", "a frame's header is wrong");
  const double numerator = big_endian(control.subspan(20, 2));
  const double denominator = big_endian(control.subspan(22, 2));
  auto decode = [decoder, place, data = std::move(frame.data)] { return (*decoder)(place.size(), data); };
  reel.add({place, control[25] == 1, static_cast<Disposal>(control[24]), std::move(decode)},
           numerator / (denominator == 0 ? 100 : denominator));
}

}  // namespace

std::shared_ptr<const Reel> apng_reel(std::span<const PngChunk> chunks, PixelSize size, PngFrameDecoder decoder) {
  const auto pixels = std::ranges::find(chunks, std::string_view("IDAT"), &PngChunk::type);
  const auto header = std::ranges::find(chunks.begin(), pixels, std::string_view("acTL"), &PngChunk::type);
  if (header == pixels || header->data.size() != 8) return nullptr;
  std::vector<ApngFrame> frames = apng_frames(chunks);
  const bool lacks_pixels = std::ranges::any_of(frames, [](const ApngFrame& frame) { return frame.data.empty(); });
  if (lacks_pixels || frames.size() < big_endian(header->data.first(4))) {
    throw chunks.back().type == "IEND" ? damaged("PNG", "frames are missing") : cut_off("PNG");
  }
  if (frames.empty() || (frames.size() == 1 && frames.front().is_still_picture)) return nullptr;

  const auto reel = std::make_shared<Reel>(size);
  reel->set_plays(
      static_cast<int>(std::min<std::uint32_t>(big_endian(header->data.subspan(4)), std::numeric_limits<int>::max())));
  const auto shared = std::make_shared<const PngFrameDecoder>(std::move(decoder));
  for (ApngFrame& frame : frames) add_apng_frame(*reel, std::move(frame), size, shared);
  return reel;
}

}  // namespace offstage::image
