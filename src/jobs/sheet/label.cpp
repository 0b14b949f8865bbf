#include "jobs/sheet/label.hpp"

#include <algorithm>
#include <numeric>

#include "base/strings/unicode.hpp"

namespace offstage::jobs {

Label::Label(std::string_view text, const text::Face& face, double font_size) : ellipsis_width_(font_size) {
  while (!text.empty()) {
    const char32_t character = take_code_point(text);
    characters_ += character < U' ' ? replacement_character : character;
  }
  lefts_.resize(characters_.size() + 1);
  for (const text::Glyph& glyph : face.shape({.paragraph = characters_, .end = characters_.size()}))
    lefts_[glyph.character + 1] += glyph.advance * font_size;
  std::partial_sum(lefts_.begin(), lefts_.end(), lefts_.begin());
}

std::size_t Label::end_of_head(double width) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(lefts_, width) - lefts_.begin()) - 1;
}

std::size_t Label::start_of_tail(double width) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(lefts_, lefts_.back() - width) - lefts_.begin());
}

std::string Label::part(std::size_t begin, std::size_t end) const {
  std::string text;
  for (std::size_t index = begin; index < end; ++index) append_utf8(text, characters_[index]);
  return text;
}

std::string Label::fitted(double width, int lines) const {
  const std::size_t size = characters_.size();
  if (fits(width)) return part(0, size);
  if (lines == 1) {
    const double half = (width - ellipsis_width_) / 2;
    return part(0, end_of_head(half)) + "…" + part(start_of_tail(half), size);
  }
  const std::size_t head = end_of_head(width);
  const std::size_t tail = start_of_tail(width);
  if (tail > head) return part(0, head) + "\n…" + part(start_of_tail(width - ellipsis_width_), size);
  const std::size_t after_mark = characters_.find_last_of(U" /-_", head - 1) + 1;
  const std::size_t end = after_mark >= tail ? after_mark : head;
  return part(0, end) + '\n' + part(end, size);
}

}  // namespace offstage::jobs
