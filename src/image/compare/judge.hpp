#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "image/compare/compare.hpp"
#include "image/compare/perception.hpp"

namespace offstage::image {

enum class Ruling : std::uint8_t { equal, forgiven, different };

/// Rules on the pixels that both pictures have, a row at a time. An ignored pixel is equal.
class Judge {
 public:
  /// The pictures and the tolerance outlive it.
  Judge(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance);

  PixelSize common_size() const { return common_; }
  int forgiven_delta() const { return forgiven_delta_; }
  /// In the rows so far.
  std::int64_t ignored_changes() const { return ignored_changes_; }

  /// Moves to a row, and returns its largest delta.
  int turn_to(int y);

  Ruling ruling(int x) const {
    if (deltas_[x] <= forgiven_delta_) return deltas_[x] == 0 ? Ruling::equal : Ruling::forgiven;
    const StraightBitmap& first = expected_.bitmap;
    const StraightBitmap& second = actual_.bitmap;
    if (threshold_ && !looks_different_(first.row(y_)[x], second.row(y_)[x], *threshold_)) return Ruling::forgiven;
    return excuses_antialiasing_ && is_antialiasing(first, second, x, y_) ? Ruling::forgiven : Ruling::different;
  }
  bool differs(int x) const { return ruling(x) == Ruling::different; }

  /// Not 0 for each pixel of the row that is ignored. It may be empty if none is, and lasts until the next call.
  std::span<const std::uint8_t> ignored_in_row();

 private:
  Comparand expected_;
  Comparand actual_;
  PixelSize common_;
  std::optional<double> threshold_;
  bool (*looks_different_)(Rgba8, Rgba8, double);
  bool excuses_antialiasing_;
  int forgiven_delta_;
  const StraightBitmap* mask_;
  std::vector<PixelRect> ignored_;
  std::vector<std::uint8_t> deltas_;
  std::vector<std::uint8_t> is_ignored_;
  std::int64_t ignored_changes_ = 0;
  int y_ = 0;
};

}  // namespace offstage::image
