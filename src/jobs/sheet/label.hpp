#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/font/face.hpp"

namespace offstage::jobs {

/// Text of any bytes, made to be drawn under a picture.
class Label {
 public:
  Label(std::string_view text, const text::Face& face, double font_size);

  bool fits(double width) const { return width_of(0, characters_.size()) <= width; }
  /// On one line or two, which need no wrapping. What does not fit is cut from the middle, since names that are alike
  /// mostly differ at an end.
  std::string fitted(double width, int lines) const;

 private:
  double width_of(std::size_t begin, std::size_t end) const { return lefts_[end] - lefts_[begin]; }
  std::size_t end_of_head(double width) const;
  std::size_t start_of_tail(double width) const;
  std::string part(std::size_t begin, std::size_t end) const;

  std::u32string characters_;
  std::vector<double> lefts_;  ///< Of each character, and then the whole width.
  double ellipsis_width_;
};

}  // namespace offstage::jobs
