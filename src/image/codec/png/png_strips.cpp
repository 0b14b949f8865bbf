#include "image/codec/png/png_strips.hpp"

#include <algorithm>

#include "image/alpha.hpp"
#include "image/codec/png/png_filter.hpp"

namespace offstage::image {
namespace {

constexpr std::size_t png_strip_bytes = std::size_t{256} * 1024;
/// Starting a thread, and its buffers, cost about as much as a strip or two.
constexpr int min_strips_for_thread = 3;

/// A strip that keeps changing is looked at only now and then, in a few pictures running.
bool is_worth_hashing(unsigned misses) { return misses % 16 > 0 && misses % 16 < 4; }

}  // namespace

void filter_rows(const Bitmap& bitmap, int top, int count, int channels, std::vector<Rgba8>& scratch,
                 std::uint8_t* lines) {
  const auto width = static_cast<std::size_t>(bitmap.width());
  scratch.assign(2 * width, Rgba8{});
  const auto straight_row = [&](int y) -> std::span<const Rgba8> {
    const std::span<Rgba8> copy(&scratch[y % 2 == 0 ? 0 : width], width);
    if (y < 0) return copy;
    if (channels == 3) return bitmap.row(y);
    std::ranges::copy(bitmap.row(y), copy.begin());
    unpremultiply(copy);
    return copy;
  };
  std::span<const Rgba8> above = straight_row(top - 1);
  for (int y = top; y < top + count; ++y, lines += 1 + width * channels) {
    const std::span<const Rgba8> row = straight_row(y);
    lines[0] = static_cast<std::uint8_t>(PngFilter::paeth);
    filter_row(row, above.data(), channels, lines + 1, best_simd());
    above = row;
  }
}

void PngStrips::deflate(const Bitmap& bitmap, int channels, ThreadPool* pool, Bytes& stream) {
  const int strip_rows =
      static_cast<int>(png_strip_bytes / (1 + static_cast<std::size_t>(bitmap.width()) * channels)) + 1;
  const int count = (bitmap.height() + strip_rows - 1) / strip_rows;
  strips_.resize(static_cast<std::size_t>(count));
  const int threads = pool == nullptr ? 1 : std::clamp(count / min_strips_for_thread, 1, pool->size());
  scratch_.resize(static_cast<std::size_t>(threads));

  const auto work = [&](int index, int thread) {
    const int top = index * strip_rows;
    update(strips_[index], bitmap, top, std::min(strip_rows, bitmap.height() - top), channels, scratch_[thread]);
  };
  if (threads > 1) {
    pool->for_each(count, threads, work);
  } else {
    for (int index = 0; index < count; ++index) work(index, 0);
  }

  std::size_t size = 0;
  for (const Strip& strip : strips_) size += strip.deflated.blocks.size();
  StripStream joined(stream);
  if (stream.capacity() < size + 64) stream.reserve(size + size / 4 + 64);
  for (const Strip& strip : strips_) joined.add(strip.deflated);
  joined.finish();
}

void PngStrips::update(Strip& strip, const Bitmap& bitmap, int top, int count, int channels, Scratch& scratch) {
  std::optional<Digest> source;
  if (is_worth_hashing(strip.misses)) {
    const Rgba8* const first = bitmap.row(std::max(0, top - 1)).data();
    const Rgba8* const end = std::to_address(bitmap.row(top + count - 1).end());
    const ByteView pixels = raw_bytes(std::span(first, end));
    source = Hasher().add(bitmap.width()).add(top).add(channels).add(pixels).digest();
    if (source == strip.source) {
      strip.misses = 1;
      return;
    }
  }
  strip.source.reset();  // Should what follows fail.
  scratch.lines.resize((1 + static_cast<std::size_t>(bitmap.width()) * channels) * count);
  filter_rows(bitmap, top, count, channels, scratch.rows, scratch.lines.data());
  scratch.deflater.deflate(scratch.lines, strip.deflated);
  strip.source = source;
  ++strip.misses;
}

}  // namespace offstage::image
