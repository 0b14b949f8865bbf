#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace offstage::image {

/// A filter along one axis: each output is a weighted sum of a run of inputs. Runs never move backwards.
class Weights {
 public:
  struct Run {
    int first = 0;
    /// A zero lies past the last, so that they can be taken in pairs.
    std::span<const float> weights;

    int end() const { return first + static_cast<int>(weights.size()); }
  };

  void clear() {
    entries_.clear();
    values_.clear();
    longest_ = 0;
  }

  /// Adds an output that takes `weight_of(i)` of each input from `first` to `last`, asking in that order.
  template <class WeightOf>
  void add(int first, int last, const WeightOf& weight_of) {
    entries_.push_back({values_.size(), first, last - first + 1});
    for (int i = first; i <= last; ++i) values_.push_back(static_cast<float>(weight_of(i)));
    values_.push_back(0);
    longest_ = std::max(longest_, last - first + 1);
  }

  /// The same, with the weights scaled so that their sum is 1.
  template <class WeightOf>
  void add_normalized(int first, int last, const WeightOf& weight_of) {
    add(first, last, weight_of);
    const std::span<float> added = std::span(values_).subspan(entries_.back().offset);
    double sum = 0;
    for (const float weight : added) sum += weight;
    for (float& weight : added) weight = static_cast<float>(weight / sum);
  }

  /// Becomes the filter that changes nothing.
  void make_identity(int size) {
    clear();
    for (int i = 0; i < size; ++i) add(i, i, [](int) { return 1; });
  }

  int outputs() const { return static_cast<int>(entries_.size()); }
  int longest_run() const { return longest_; }
  Run operator[](int output) const {
    const Entry& entry = entries_[output];
    return {entry.first, {values_.data() + entry.offset, static_cast<std::size_t>(entry.count)}};
  }

 private:
  struct Entry {
    std::size_t offset;
    int first;
    int count;
  };

  std::vector<Entry> entries_;
  std::vector<float> values_;
  int longest_ = 0;
};

}  // namespace offstage::image
