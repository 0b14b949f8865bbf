#include "text/lines.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace offstage::text {
namespace {

/// A text that is given the width that it measured must wrap as it did.
constexpr double slack = 1e-4;
constexpr char32_t soft_hyphen = 0xAD;
constexpr char32_t ellipsis = 0x2026;

/// Fills lines one after another, each with as much as it holds.
class Wrapper {
 public:
  Wrapper(const Frame& frame, double scale, bool balances)
      : whole_room_(frame.wrap_width() / scale + slack),
        balances_(balances),
        max_lines_(frame.max_lines),
        breaks_words_(frame.width || frame.widest > 0),
        result_{.scale = scale} {}

  Lines wrap(const std::vector<Paragraph>& paragraphs) {
    // Blank lines at the end are not worth an ellipsis.
    const Paragraph* last_with_ink = &paragraphs.back();
    while (last_with_ink != paragraphs.data() && last_with_ink->trimmed(0, last_with_ink->size()) == 0) --last_with_ink;

    for (const Paragraph& paragraph : paragraphs) {
      room_ = whole_room_;
      if (balances_) balance(paragraph, &paragraph < last_with_ink);
      std::size_t begin = 0;
      do {
        const std::size_t end = end_of_line(paragraph, begin);
        const bool is_last = result_.lines.size() + 1 == max_lines_;
        const bool is_cut = is_last && (end < paragraph.size() || &paragraph < last_with_ink);
        add(is_cut ? ellipsised(paragraph, begin) : line(paragraph, begin, end));
        result_.is_cut = result_.is_cut || is_cut || paragraph.boundary(end) != Boundary::line;
        result_.has_ellipsis = is_cut;
        if (is_last) return std::move(result_);
        begin = end;
      } while (begin < paragraph.size());
    }
    return std::move(result_);
  }

 private:
  struct Tally {
    std::size_t lines = 0;
    std::size_t broken_words = 0;
  };

  /// It stops once there are more than `enough` lines.
  Tally tally(const Paragraph& paragraph, std::size_t enough) {
    Tally sum;
    for (std::size_t place = 0; place < paragraph.size() && sum.lines <= enough; ++sum.lines) {
      place = end_of_line(paragraph, place);
      if (paragraph.boundary(place) != Boundary::line) ++sum.broken_words;
    }
    return sum;
  }

  /// Narrows the room as far as gives no more lines and breaks no more words. What ends in an ellipsis needs it all.
  void balance(const Paragraph& paragraph, bool has_more) {
    constexpr int halvings = 24;
    const std::size_t lines_left = max_lines_ - result_.lines.size();
    const Tally plain = tally(paragraph, lines_left);
    if (plain.lines < 2 || plain.lines + (has_more ? 1 : 0) > lines_left) return;
    double too_narrow = 0;
    double enough = room_;
    for (int i = 0; i < halvings; ++i) {
      room_ = (too_narrow + enough) / 2;
      const Tally tried = tally(paragraph, plain.lines);
      (tried.lines <= plain.lines && tried.broken_words <= plain.broken_words ? enough : too_narrow) = room_;
    }
    room_ = enough;
  }

  double width_of(char32_t ending, const Paragraph& paragraph, std::size_t end) {
    const auto [known, is_new] = ending_widths_.try_emplace({ending, paragraph.span_before(end)});
    if (is_new) known->second = paragraph.shape_ending(ending, end).width;
    return known->second;
  }

  Line line(const Paragraph& paragraph, std::size_t begin, std::size_t end, char32_t ending = 0) {
    const bool wraps = end < paragraph.size();
    if (ending == 0 && wraps && paragraph.character(end - 1) == soft_hyphen) ending = '-';
    if (wraps || ending != 0) end = paragraph.trimmed(begin, end);
    const double ending_width = ending != 0 ? width_of(ending, paragraph, end) : 0;
    return {&paragraph, begin, end, ending, paragraph.width(begin, end) + ending_width};
  }

  /// Spaces at the end of a line take no room.
  bool fits(const Paragraph& paragraph, std::size_t begin, std::size_t end) const {
    return paragraph.width(begin, paragraph.trimmed(begin, end)) <= room_;
  }

  std::size_t end_of_line(const Paragraph& paragraph, std::size_t begin) {
    std::size_t after_word = begin;
    std::size_t after_grapheme = begin;
    for (std::size_t end = begin + 1; end <= paragraph.size(); ++end) {
      const Boundary boundary = paragraph.boundary(end);
      if (boundary == Boundary::none || (!breaks_words_ && boundary != Boundary::line)) continue;
      if (end < paragraph.size() && paragraph.trimmed(end, end + 1) == end) continue;
      if (after_grapheme > begin && !fits(paragraph, begin, end)) break;
      after_grapheme = end;
      const bool has_hyphen = paragraph.character(end - 1) == soft_hyphen;
      if (boundary == Boundary::line && (!has_hyphen || line(paragraph, begin, end).width <= room_)) after_word = end;
    }
    return after_word > begin ? after_word : after_grapheme;
  }

  Line ellipsised(const Paragraph& paragraph, std::size_t begin) {
    std::size_t end = begin;
    while (end < paragraph.size() && paragraph.width(begin, end + 1) <= room_) ++end;
    for (;; end = paragraph.trimmed(begin, end - 1)) {
      if (end > begin && paragraph.boundary(end) == Boundary::none) continue;
      const Line shortened = line(paragraph, begin, end, ellipsis);
      if (end == begin || shortened.width <= room_) return shortened;
    }
  }

  void add(Line line) {
    if (line.width > room_ && line.ending == 0) {
      line.end = line.paragraph->trimmed(line.begin, line.end);
      line.width = line.paragraph->width(line.begin, line.end);
    }
    line.extent = line.paragraph->extent(line.begin, line.end);
    result_.size = {std::max(result_.size.x, line.width), result_.size.y + line.extent.above + line.extent.below};
    result_.lines.push_back(line);
  }

  double whole_room_;
  double room_ = 0;  ///< For the present paragraph.
  bool balances_;
  std::size_t max_lines_;
  bool breaks_words_;
  Lines result_;
  std::map<std::pair<char32_t, std::size_t>, double> ending_widths_;  ///< By character and span.
};

Lines shrink_to_fit(const ParagraphsAtScale& paragraphs_at, const Frame& frame) {
  const auto shrunk = [&](std::int64_t steps) {
    const double scale = std::max(frame.min_scale, 1 - static_cast<double>(steps) * frame.scale_step);
    return Wrapper(frame, scale, false).wrap(paragraphs_at(scale));
  };
  const auto fits = [&](const Lines& lines) { return !lines.is_cut && !lines.overflows(frame); };
  Lines best = shrunk(0);
  if (fits(best) || frame.min_scale >= 1) return best;

  std::int64_t too_few = 0;
  auto enough = static_cast<std::int64_t>(std::ceil((1 - frame.min_scale) / frame.scale_step));
  best = shrunk(enough);
  if (!fits(best)) return best;
  while (enough - too_few > 1) {
    const std::int64_t middle = (too_few + enough) / 2;
    if (Lines tried = shrunk(middle); fits(tried)) {
      best = std::move(tried);
      enough = middle;
    } else {
      too_few = middle;
    }
  }
  return best;
}

}  // namespace

bool Lines::overflows(const Frame& frame) const {
  return size.x > frame.wrap_width() / scale + slack || size.y > frame.height.value_or(HUGE_VAL) / scale + slack;
}

Lines fit_lines(const ParagraphsAtScale& paragraphs_at, const Frame& frame) {
  Lines lines = shrink_to_fit(paragraphs_at, frame);
  if (!frame.is_balanced || !std::isfinite(frame.wrap_width())) return lines;
  Lines balanced = Wrapper(frame, lines.scale, true).wrap(paragraphs_at(lines.scale));
  // A large span that moves to another line can make the whole taller.
  return balanced.overflows(frame) && !lines.overflows(frame) ? lines : balanced;
}

}  // namespace offstage::text
