#include "image/compare/row_search.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include "base/digest.hpp"

// Rows are compared in upright strips, so that one with a changed cell, or beside a sidebar, still finds its partner.
// Flat rows match anywhere, so what counts is an edge: a row of a strip that is unlike the one above it. Edges vote for
// a few offsets, and the best path through rows and those offsets is the answer.
namespace offstage::image {
namespace {

/// The strips of a part of a picture, as a hash for each row of each.
struct StripHashes {
  int count;
  int height;
  std::vector<std::uint32_t> rows;
  std::vector<std::uint32_t> edges;  ///< Of a row with the one above. 0 where they are alike.

  StripHashes(const StraightBitmap& picture, const PixelRect& bounds)
      : count(std::clamp(bounds.width / 16, 1, 32)), height(bounds.height), rows(at(height, 0)), edges(rows.size()) {
    const auto start_of = [&](std::int64_t strip) { return bounds.x + strip * bounds.width / count; };
    for (int y = 0; y < height; ++y) {
      for (int strip = 0; strip < count; ++strip) {
        const auto pixels = picture.row(bounds.y + y).subspan(start_of(strip), start_of(strip + 1) - start_of(strip));
        const auto hash = static_cast<std::uint32_t>(Digest::of(raw_bytes(pixels)).low);
        rows[at(y, strip)] = hash;
        if (y > 0 && hash != rows[at(y - 1, strip)]) edges[at(y, strip)] = (hash + 31 * rows[at(y - 1, strip)]) | 1U;
      }
    }
  }

  std::size_t at(int y, int strip) const { return static_cast<std::size_t>(y) * count + strip; }
  std::uint32_t edge(int y, int strip) const { return y < height ? edges[at(y, strip)] : 0; }

  bool has_edges(int top, int row_count) const {
    return std::ranges::any_of(std::span(edges).subspan(at(top, 0), at(row_count, 0)), std::identity());
  }

  /// Each with its row.
  std::vector<std::pair<std::uint32_t, int>> sorted_edges(int strip) const {
    std::vector<std::pair<std::uint32_t, int>> sorted;
    for (int y = 0; y < height; ++y) {
      if (edge(y, strip) != 0) sorted.emplace_back(edge(y, strip), y);
    }
    std::ranges::sort(sorted);
    return sorted;
  }
};

/// A strip that hardly changed says nothing of what moved, and a full sidebar could outvote a sparse table.
void silence_still_strips(StripHashes& expected, StripHashes& actual) {
  std::vector<int> changes(static_cast<std::size_t>(expected.count));
  for (int y = 0; y < std::max(expected.height, actual.height); ++y) {
    for (int strip = 0; strip < expected.count; ++strip)
      changes[strip] += expected.edge(y, strip) != actual.edge(y, strip) ? 1 : 0;
  }
  const int most = std::ranges::max(changes);
  for (int strip = 0; strip < expected.count; ++strip) {
    if (changes[strip] * 8 >= most) continue;
    for (StripHashes* const side : {&expected, &actual}) {
      for (int y = 0; y < side->height; ++y) side->edges[side->at(y, strip)] = 0;
    }
  }
}

/// How far below its source a row may lie, in rising order. The first rows' offset and the last rows' are among them.
std::vector<int> likely_offsets(const StripHashes& expected, const StripHashes& actual) {
  std::vector<double> votes(static_cast<std::size_t>(expected.height + actual.height));
  for (int strip = 0; strip < expected.count; ++strip) {
    const auto before = expected.sorted_edges(strip);
    const auto after = actual.sorted_edges(strip);
    const auto key = &std::pair<std::uint32_t, int>::first;
    for (auto next = before.begin(); next != before.end();) {
      const auto olds = std::ranges::equal_range(before, next->first, {}, key);
      const auto news = std::ranges::equal_range(after, next->first, {}, key);
      next = olds.end();
      // Repeats are paired in order from either end, and not each with each.
      const double weight = 1 / static_cast<double>(std::max(olds.size(), news.size()));
      for (std::ptrdiff_t i = 0; i < std::min(std::ssize(olds), std::ssize(news)); ++i) {
        votes[expected.height + news[i].second - olds[i].second] += weight;
        votes[expected.height + news.end()[-1 - i].second - olds.end()[-1 - i].second] += weight;
      }
    }
  }
  std::vector<int> offsets;
  for (int index = 0; index < std::ssize(votes); ++index) {
    if (votes[index] >= 1) offsets.push_back(index - expected.height);
  }
  constexpr std::size_t max_offsets = 100;
  std::ranges::stable_sort(offsets, std::greater(), [&](int offset) { return votes[expected.height + offset]; });
  offsets.resize(std::min(offsets.size(), max_offsets));
  offsets.insert(offsets.end(), {0, actual.height - expected.height});
  std::ranges::sort(offsets);
  offsets.erase(std::ranges::unique(offsets).begin(), offsets.end());
  return offsets;
}

/// A path goes down the actual picture in lanes, one for each offset. It scores for what matches, and pays to change
/// lanes: to a higher one by inserting rows, and to a lower one by removing them.
class RowPath {
 public:
  RowPath(const StripHashes& expected, const StripHashes& actual)
      : expected_(expected), actual_(actual), offsets_(likely_offsets(expected, actual)) {}

  std::vector<RowChange> changes() {
    if (offsets_.size() == 1) return {};
    score_paths();
    std::vector<RowChange> found;
    int y = actual_.height;
    for (int lane = lane_of(actual_.height - expected_.height); y > 0 || offsets_[lane] != 0;) {
      const int earlier = came_from_[static_cast<std::size_t>(y) * offsets_.size() + lane];
      const int inserted = offsets_[lane] - offsets_[earlier];
      if (inserted > 0) found.push_back({.at = y - offsets_[lane], .inserted = inserted});
      if (inserted < 0) found.push_back({.at = y - offsets_[earlier], .removed = -inserted});
      y -= inserted == 0 ? 1 : std::max(inserted, 0);
      lane = earlier;
    }
    std::ranges::reverse(found);
    return found;
  }

 private:
  static constexpr std::int64_t unreached = std::numeric_limits<std::int64_t>::min() / 2;
  static constexpr int score_of_edge = 256;  ///< A flat row of a strip scores 1.

  struct Step {
    std::int64_t score = unreached;
    int lane = 0;
  };

  int lane_of(int offset) const { return static_cast<int>(std::ranges::find(offsets_, offset) - offsets_.begin()); }

  int score_of(int y, int source) const {
    int score = 0;
    for (int strip = 0; strip < actual_.count; ++strip) {
      const std::size_t here = actual_.at(y, strip);
      const std::size_t there = expected_.at(source, strip);
      score += actual_.rows[here] == expected_.rows[there] ? 1 : 0;
      score += actual_.edges[here] != 0 && actual_.edges[here] == expected_.edges[there] ? score_of_edge : 0;
    }
    return score;
  }

  void score_paths() {
    const int toll = score_of_edge * (1 + actual_.count / 4);
    const int lanes = static_cast<int>(offsets_.size());
    came_from_.resize(static_cast<std::size_t>(actual_.height + 1) * offsets_.size());
    std::vector<std::int64_t> scores(offsets_.size(), unreached);
    scores[lane_of(0)] = 0;
    // The best path so far that has used up this many expected rows. An insertion goes on from there.
    std::vector<Step> by_source(static_cast<std::size_t>(expected_.height) + 1);
    for (int y = 0; y <= actual_.height; ++y) {
      Step of_higher_lanes;
      for (int lane = lanes - 1; lane >= 0; --lane) {
        const int source = y - offsets_[lane];
        if (source < 0 || source > expected_.height) continue;
        Step best{scores[lane] + (y > 0 && source > 0 ? score_of(y - 1, source - 1) : 0), lane};
        // A tie puts the change as low as it can go.
        for (const Step other : {by_source[source], of_higher_lanes}) {
          if (other.score - toll >= best.score) best = {other.score - toll, other.lane};
        }
        scores[lane] = best.score;
        came_from_[static_cast<std::size_t>(y) * offsets_.size() + lane] = static_cast<std::uint8_t>(best.lane);
        for (Step* const kept : {&by_source[source], &of_higher_lanes}) {
          if (best.score > kept->score) *kept = {best.score, lane};
        }
      }
    }
  }

  const StripHashes& expected_;
  const StripHashes& actual_;
  std::vector<int> offsets_;
  std::vector<std::uint8_t> came_from_;  ///< By row and lane.
};

bool are_all_blank(std::span<const RowChange> changes, const StripHashes& expected, const StripHashes& actual) {
  int offset = 0;
  for (const auto& [at, inserted, removed] : changes) {
    if (actual.has_edges(at + offset, inserted) || expected.has_edges(at, removed)) return false;
    offset += inserted - removed;
  }
  return true;
}

}  // namespace

std::vector<RowChange> likeliest_rows(const StraightBitmap& expected, const StraightBitmap& actual,
                                      const PixelRect& bounds) {
  const bool is_small = bounds.width < expected.width() / 3;
  // A narrow change is explained by the rows near it, or not at all.
  constexpr int margin = 32;
  const bool is_local = is_small && expected.height() == actual.height();
  const int top = is_local ? std::max(bounds.y - margin, 0) : 0;
  const auto part_of = [&](const StraightBitmap& picture) {
    const int bottom = is_local ? std::min(bounds.bottom() + margin, picture.height()) : picture.height();
    return PixelRect{bounds.x, top, bounds.width, bottom - top};
  };
  StripHashes before(expected, part_of(expected));
  StripHashes after(actual, part_of(actual));
  silence_still_strips(before, after);
  std::vector<RowChange> changes = RowPath(before, after).changes();
  // A small thing that moves up or down over a plain background inserts nothing.
  if (is_small && are_all_blank(changes, before, after)) return {};
  for (RowChange& change : changes) change.at += top;
  return changes;
}

}  // namespace offstage::image
