#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "offstage/picture.hpp"

namespace offstage {

/// What a comparison forgives. Each member is the flag of that name, and with none it is exact.
struct Tolerance {
  std::optional<int> max_delta{};
  std::optional<std::int64_t> max_pixels{};
  std::optional<double> max_ratio{};
  std::string preset{};  ///< "pixelmatch", "playwright" or "odiff".
  std::optional<double> threshold{};
  std::vector<std::array<int, 4>> ignore{};  ///< Each is x, y, width and height.
};

/// How two pictures differ. Those of different sizes never pass. Threads share it.
class Comparison {
 public:
  bool passed() const;
  std::int64_t different_pixels() const;
  /// The largest change of a channel, forgiven or not.
  int max_delta() const;
  /// `412 pixels differ (0.3%), by up to 17, within 10,20,30,40`
  std::string text() const;
  /// What is wrong with either of two files, such as an unusable colour profile.
  const std::vector<Diagnostic>& warnings() const;

 private:
  friend api::Access;
  struct State;
  explicit Comparison(const api::Handle<State>& state) : state_(state) {}
  api::Handle<State> state_;
};

/// Compares pictures within one tolerance. Threads share it.
class Comparer {
 public:
  Comparer() : Comparer(Tolerance{}) {}
  explicit Comparer(const Tolerance& tolerance);

  Comparison compare(const Picture& expected, const Picture& actual) const;
  /// The expected picture, faded, with different pixels red, forgiven ones yellow and ignored ones blue.
  Picture difference(const Picture& expected, const Picture& actual) const;
  /// `offstage diff EXPECTED ACTUAL [-o DIFFERENCE]`: it compares the files as they are shown, in all their bits.
  Comparison compare_files(const std::filesystem::path& expected, const std::filesystem::path& actual,
                           const std::filesystem::path& difference = {}) const;

 private:
  struct State;
  api::Handle<State> state_;
};

}  // namespace offstage
