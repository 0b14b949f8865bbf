#include "image/codec/player.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/error.hpp"
#include "image/alpha.hpp"
#include "image/codec/reel.hpp"
#include "image/codec/unwrap.hpp"

namespace offstage::image {
namespace {

/// Both are straight.
Rgba8 blended_over(Rgba8 top, Rgba8 under) {
  if (top.alpha == 0) return under;
  if (top.alpha == 255 || under.alpha == 0) return top;
  const int own = top.alpha * 255;
  const int through = under.alpha * (255 - top.alpha);
  const int sum = own + through;
  const auto mix = [&](int upper, int lower) {
    return static_cast<std::uint8_t>((upper * own + lower * through + sum / 2) / sum);
  };
  return {mix(top.red, under.red), mix(top.green, under.green), mix(top.blue, under.blue),
          static_cast<std::uint8_t>((sum + 127) / 255)};
}

/// Calls `work` with each row of the canvas that a frame covers, and that row's number in the frame.
template <class Work>
void for_rows_under(const ReelFrame& frame, StraightBitmap& canvas, const Work& work) {
  const PixelRect seen = intersection(frame.place, PixelRect::of(canvas.size()));
  for (int y = 0; y < seen.height; ++y) work(canvas.row(seen.y + y).subspan(seen.x, seen.width), y);
}

}  // namespace

Player::Player(Bytes file, const DecodeOptions& options)
    : file_(is_wrapped(file) ? unwrap(file, options) : std::move(file)),
      header_(read_stored(file_, options, {.is_header_only = true})) {
  if (is_wrapped(file_)) throw bad_input("the animation is compressed twice over");
}

StoredPicture Player::frame(std::int64_t index) {
  const std::lock_guard lock(mutex_);
  return {.size = header_.size,
          .bitmap = go_to(index).canvas.copy(),
          .orientation = header_.orientation,
          .colors = header_.colors,
          .alpha = header_.alpha};
}

const Player::Moment& Player::go_to(std::int64_t index) {
  const std::int64_t fresh = header_.reel->fresh_start(index);
  constexpr std::int64_t cheap_frames = 4;
  goes_back_ = goes_back_ || (index < now_.index && index - fresh > cheap_frames);

  const Moment* nearest = nullptr;
  const auto consider = [&](const Moment& moment) {
    if (moment.index <= index && moment.index >= (nearest != nullptr ? nearest->index : fresh)) nearest = &moment;
  };
  for (const auto& [zeros, moment] : trail_) consider(moment);
  consider(now_);
  if (nearest != nullptr && nearest->index == index) return *nearest;
  if (nearest == nullptr) {
    now_.index = -1;
    now_.canvas.reshape(header_.size);
    flood(now_.canvas.pixels(), {});
    draw_frame(fresh);
  } else if (nearest != &now_) {
    now_ = nearest->copy();
  }
  while (now_.index < index) {
    const std::int64_t next = now_.index + 1;
    dispose_of_frame();
    draw_frame(next);
    const int zeros = std::countr_zero(static_cast<std::uint64_t>(next));
    const bool is_last_of_its_kind = index - next < std::int64_t{2} << zeros;
    if (goes_back_ && is_last_of_its_kind) trail_[zeros] = now_.copy();
  }
  return now_;
}

void Player::dispose_of_frame() {
  // Until the next is drawn, which may fail, the canvas is no frame's.
  const ReelFrame& frame = (*header_.reel)[std::exchange(now_.index, -1)];
  for_rows_under(frame, now_.canvas, [&](std::span<Rgba8> row, int y) {
    if (frame.disposal == Disposal::clear) flood(row, {});
    if (frame.disposal == Disposal::restore) std::ranges::copy(now_.covered.row(y).first(row.size()), row.begin());
  });
}

void Player::draw_frame(std::int64_t index) {
  const ReelFrame& frame = (*header_.reel)[index];
  StraightBitmap patch;
  try {
    patch = frame.decode();
  } catch (const Error& error) {
    throw Error(error.fault(), fmt::format("{}, in its frame {}", error.what(), index));
  }
  for_rows_under(frame, now_.canvas, [&](std::span<Rgba8> row, int y) {
    // The patch is left with what it covers.
    const std::span<Rgba8> own = patch.row(y);
    if (!frame.blends) return void(std::ranges::swap_ranges(row, own));
    for (std::size_t x = 0; x < row.size(); ++x) own[x] = std::exchange(row[x], blended_over(own[x], row[x]));
  });
  now_.covered = frame.disposal == Disposal::restore ? std::move(patch) : StraightBitmap();
  now_.index = index;
}

}  // namespace offstage::image
