#include "image/compare/judge.hpp"

#include <algorithm>

#include "image/compare/pixel_deltas.hpp"

namespace offstage::image {
namespace {

std::optional<double> threshold_of(const Tolerance& tolerance) {
  if (tolerance.threshold || !tolerance.preset) return tolerance.threshold;
  return tolerance.preset == Preset::playwright ? 0.2 : 0.1;
}

int row_deltas(const Comparand& first, const Comparand& second, int y, std::span<std::uint8_t> deltas) {
  if (first.deep.empty() && second.deep.empty()) return pixel_deltas(first.bitmap.row(y), second.bitmap.row(y), deltas);
  for (int x = 0; x < std::ssize(deltas); ++x) deltas[x] = deep_delta(first.deep_pixel(x, y), second.deep_pixel(x, y));
  return std::ranges::max(deltas);
}

}  // namespace

Judge::Judge(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance)
    : expected_(expected),
      actual_(actual),
      common_{std::min(expected.bitmap.width(), actual.bitmap.width()),
              std::min(expected.bitmap.height(), actual.bitmap.height())},
      threshold_(threshold_of(tolerance)),
      looks_different_(tolerance.preset == Preset::odiff ? looks_different_to_odiff : looks_different),
      excuses_antialiasing_(tolerance.preset && tolerance.preset != Preset::odiff),
      forgiven_delta_(std::max(tolerance.max_delta.value_or(0), invisible_delta(threshold_.value_or(0)))),
      mask_(tolerance.mask.get()),
      deltas_(static_cast<std::size_t>(common_.width)) {
  for (const PixelRect& wanted : tolerance.ignored) {
    const PixelRect part = pixels_touched(wanted.rect(), PixelRect::of(common_));
    if (!part.empty()) ignored_.push_back(part);
  }
}

int Judge::turn_to(int y) {
  y_ = y;
  const int largest = row_deltas(expected_, actual_, y, deltas_);
  const std::span<const std::uint8_t> ignored = largest == 0 ? std::span<const std::uint8_t>() : ignored_in_row();
  if (ignored.empty()) return largest;
  for (std::size_t x = 0; x < ignored.size(); ++x) {
    if (ignored[x] == 0 || deltas_[x] == 0) continue;
    deltas_[x] = 0;
    ++ignored_changes_;
  }
  return std::ranges::max(deltas_);
}

std::span<const std::uint8_t> Judge::ignored_in_row() {
  if (ignored_.empty() && mask_ == nullptr) return {};
  is_ignored_.assign(deltas_.size(), 0);
  if (mask_ != nullptr && y_ < mask_->height()) {
    const std::span<const Rgba8> mask = mask_->row(y_).first(std::min(mask_->width(), common_.width));
    std::ranges::transform(mask, is_ignored_.begin(), &Rgba8::alpha);
  }
  for (const PixelRect& rect : ignored_) {
    if (y_ >= rect.y && y_ < rect.bottom()) std::fill_n(is_ignored_.begin() + rect.x, rect.width, 1);
  }
  return is_ignored_;
}

}  // namespace offstage::image
