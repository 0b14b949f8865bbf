#pragma once

#include <functional>
#include <vector>

#include "text/paragraph.hpp"

namespace offstage::text {

struct Line {
  const Paragraph* paragraph;
  std::size_t begin = 0;
  std::size_t end = 0;
  char32_t ending = 0;  ///< A hyphen or an ellipsis, or 0.
  double width = 0;
  LineExtent extent;
};

/// Lengths are those before the text shrinks by `scale`.
struct Lines {
  std::vector<Line> lines;
  Vec2 size;
  double scale = 1;
  bool is_cut = false;  ///< Short of its end, or inside a word.
  bool has_ellipsis = false;

  bool overflows(const Frame& frame) const;
};

/// A text's paragraphs as they are when it shrinks by a scale. They outlive the lines.
using ParagraphsAtScale = std::function<const std::vector<Paragraph>&(double)>;

/// Wraps the paragraphs at the largest scale at which they fit the frame, or else at the least.
Lines fit_lines(const ParagraphsAtScale& paragraphs_at, const Frame& frame);

}  // namespace offstage::text
