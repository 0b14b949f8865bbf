#include "text/paragraph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/strings/unicode.hpp"

namespace offstage::text {
namespace {

constexpr std::size_t spaces_in_a_tab = 4;

bool ends_paragraph(char32_t character) {
  return (character >= '\n' && character <= '\r') || character == 0x85 || character == 0x2028 || character == 0x2029;
}

/// Those at which a line may end.
bool is_space(char32_t character) {
  return character == ' ' || character == 0x3000 || (character >= 0x2000 && character <= 0x200A && character != 0x2007);
}

bool draws(const Face& face, std::u32string_view grapheme) {
  if (face.traits().is_emoji && grapheme.size() > 1) {
    // The parts of a sequence may be blank while its ligature is not, or the other way round.
    const std::vector<Glyph> glyphs = face.shape({grapheme, 0, grapheme.size()});
    return std::ranges::count(glyphs, Glyph::missing, &Glyph::id) == 0;
  }
  return std::ranges::all_of(grapheme, [&](char32_t each) { return is_invisible(each) || face.has(each); });
}

/// The first face that draws all of a grapheme, or null. Emoji fonts hold digits and spaces too, and text fonts hold
/// some emoji, so a face of the right kind goes first.
const Face* face_for(std::u32string_view grapheme, const FaceList& list) {
  const bool wants_emoji = is_emoji(grapheme);
  const Face* second_best = nullptr;
  for (const auto& face : list.faces) {
    const bool suits = face->traits().is_emoji == wants_emoji;
    if ((!suits && second_best != nullptr) || !draws(*face, grapheme)) continue;
    if (suits) return face.get();
    second_best = face.get();
  }
  return second_best;
}

/// The face whose box shows a missing glyph. That of a named font may be blank.
const Face* face_for_box(const FaceList& list) {
  return list.primary().traits().own_size ? &list.primary() : list.faces.back().get();
}

}  // namespace

Paragraph::Paragraph(const Text& text, Source source, bool usually_right_to_left, bool wraps)
    : text_(&text),
      characters_(std::move(source.characters)),
      spans_(std::move(source.spans)),
      boundaries_(find_boundaries(characters_, wraps)) {
  compose(wraps);
  if (wraps && text.keeps_words) keep_words_whole(characters_, boundaries_);
  levels_ = find_levels(characters_, text.direction, usually_right_to_left);
  scripts_ = find_scripts(characters_);
  choose_faces();
  measure();
}

std::size_t Paragraph::end_of_grapheme(std::size_t begin) const {
  std::size_t end = begin + 1;
  while (boundary(end) == Boundary::none) ++end;
  if (end - begin <= limits::letter_characters) return end;
  throw bad_input("a letter made of {} characters is over the limit of {}", end - begin, limits::letter_characters);
}

void Paragraph::compose(bool wraps) {
  Source normal;
  for (std::size_t begin = 0, end = 0; begin < size(); begin = end) {
    end = end_of_grapheme(begin);
    normal.characters += composed(characters().substr(begin, end - begin));
    // A grapheme is shaped in one piece, even if a span ends inside it.
    normal.spans.resize(normal.characters.size(), spans_[begin]);
  }
  normal.spans.push_back(spans_.back());
  spans_ = std::move(normal.spans);
  if (normal.characters == characters_) return;
  characters_ = std::move(normal.characters);
  boundaries_ = find_boundaries(characters_, wraps);
}

void Paragraph::choose_faces() {
  const std::u32string_view all = characters_;
  for (std::size_t begin = 0, end = 0; begin < size(); begin = end) {
    end = end_of_grapheme(begin);
    const FaceList& list = *span_at(begin).faces;
    const Face* whole = face_for(all.substr(begin, end - begin), list);
    for (std::size_t i = begin; i < end; ++i) {
      const Face* face = whole != nullptr ? whole : face_for(all.substr(i, 1), list);
      if (i > 0 && is_invisible(all[i])) face = faces_.back();
      faces_.push_back(face != nullptr ? face : face_for_box(list));
    }
  }
}

void Paragraph::measure() {
  offsets_.assign(size() + 1, 0);
  for (const Range run : runs(0, size())) {
    std::vector<Glyph> glyphs = shape_run(run);
    std::ranges::stable_sort(glyphs, {}, &Glyph::character);
    for (auto glyph = glyphs.begin(); glyph != glyphs.end();) {
      const std::size_t begin = glyph->character;
      double advance = 0;
      bool is_missing = false;
      for (; glyph != glyphs.end() && glyph->character == begin; ++glyph) {
        advance += glyph->advance;
        is_missing = is_missing || glyph->id == Glyph::missing;
      }
      // The letters of a ligature share its width, as a line may end between them.
      const std::size_t end = glyph != glyphs.end() ? glyph->character : run.end;
      for (std::size_t i = begin; i < end; ++i) offsets_[i + 1] = advance / static_cast<double>(end - begin);
      if (is_missing) note_missing({begin, end});
    }
  }
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
}

/// Those of a cluster's characters that its face lacks, or all if it is their ligature that cannot be drawn.
void Paragraph::note_missing(Range cluster) {
  const Face& face = *faces_[cluster.begin];
  const auto lacks = [&](char32_t each) { return !is_invisible(each) && !face.has(each); };
  const std::u32string_view all = characters().substr(cluster.begin, cluster.end - cluster.begin);
  const bool lacks_some = std::ranges::any_of(all, lacks);
  for (const char32_t character : all) {
    if (lacks_some ? lacks(character) : !is_invisible(character))
      missing_.push_back({character, spans_[cluster.begin]});
  }
}

double Paragraph::spacing_at(std::size_t place) const {
  return is_cursive(scripts_[place]) && !is_space(characters_[place]) ? 0 : span_at(place).letter_spacing;
}

bool Paragraph::continues_run(std::size_t place) const {
  const Span& before = span_at(place - 1);
  const Span& span = span_at(place);
  return faces_[place] == faces_[place - 1] && scripts_[place] == scripts_[place - 1] &&
         levels_.of_characters[place] == levels_.of_characters[place - 1] && span.size == before.size &&
         span.letter_spacing == before.letter_spacing && span.language == before.language &&
         span.features == before.features;
}

std::vector<Paragraph::Range> Paragraph::runs(std::size_t begin, std::size_t end) const {
  std::vector<Range> found;
  for (std::size_t i = begin; i < end; ++i) {
    if (i == begin || !continues_run(i)) found.push_back({i, i});
    ++found.back().end;
  }
  return found;
}

/// Rule L2 of Unicode's bidirectional algorithm.
void Paragraph::put_in_visual_order(std::vector<Range>& runs) const {
  const auto level_of = [&](Range run) { return levels_.of_characters[run.begin]; };
  std::int8_t highest = 0;
  for (const Range run : runs) highest = std::max(highest, level_of(run));
  for (std::int8_t level = highest; level > 0; --level) {
    const auto is_within = [&](Range run) { return level_of(run) >= level; };
    for (auto last = runs.begin(); last != runs.end();) {
      const auto first = std::find_if(last, runs.end(), is_within);
      last = std::find_if_not(first, runs.end(), is_within);
      std::reverse(first, last);
    }
  }
}

std::vector<Glyph> Paragraph::shape_run(Range run) const {
  // HarfBuzz's work grows with the seams times the glyphs.
  constexpr std::size_t max_seams = 256;
  const Span& span = span_at(run.begin);
  std::vector<std::size_t> seams;
  for (std::size_t i = run.begin + 1; i < run.end; ++i) {
    if (spans_[i] != spans_[i - 1]) seams.push_back(i);
  }
  const Face& face = *faces_[run.begin];
  const bool is_spaced =
      span.letter_spacing != 0 && has_optional_ligatures(scripts_[run.begin]) && !face.traits().may_shape_blanks;
  const bool right_to_left = levels_.of_characters[run.begin] % 2 == 1;
  const bool has_ligatures = !is_spaced && seams.size() <= max_seams;
  if (!has_ligatures) seams.clear();
  std::vector<Glyph> glyphs = face.shape({characters_, run.begin, run.end, right_to_left, scripts_[run.begin],
                                          span.language, has_ligatures, seams, span.features});
  for (std::size_t i = 0; i < glyphs.size(); ++i) {
    Glyph& glyph = glyphs[i];
    glyph.advance *= span.size;
    glyph.offset = glyph.offset * span.size;
    const bool is_last = i + 1 == glyphs.size();
    if (!is_last && glyphs[i + 1].character == glyph.character) continue;
    // A conjunct or a syllable may be several clusters, which must stay together.
    const std::size_t gap = right_to_left ? glyph.character : is_last ? run.end : glyphs[i + 1].character;
    const bool is_hidden = is_invisible(characters_[glyph.character]) && boundary(glyph.character) != Boundary::none;
    if (boundary(gap) != Boundary::none && !is_hidden) glyph.advance += spacing_at(glyph.character);
  }
  return glyphs;
}

std::size_t Paragraph::trimmed(std::size_t begin, std::size_t end) const {
  while (end > begin && is_space(characters_[end - 1])) --end;
  return end;
}

double Paragraph::width(std::size_t begin, std::size_t end) const {
  return end > begin ? offsets_[end] - offsets_[begin] - spacing_at(end - 1) : 0;
}

LineExtent Paragraph::extent(std::size_t begin, std::size_t end) const {
  LineExtent extent{-HUGE_VAL, -HUGE_VAL};
  const auto include = [&](const Span& span, const Face* face) {
    // With a line height, which a bitmap font has of its own, fallback fonts must not move the baseline.
    const Face::Traits& primary = span.faces->primary().traits();
    const Face::Traits& traits = face == nullptr || text_->line_height || primary.own_size ? primary : face->traits();
    const double leading = text_->line_height ? (*text_->line_height - traits.ascent - traits.descent) / 2 : 0;
    extent.above = std::max(extent.above, (traits.ascent + leading) * span.size);
    extent.below = std::max(extent.below, (traits.descent + leading) * span.size);
  };
  for (std::size_t i = begin; i < end; ++i) {
    if (!is_space(characters_[i])) include(span_at(i), faces_[i]->traits().is_emoji ? nullptr : faces_[i]);
  }
  if (extent.above == -HUGE_VAL) include(span_at(begin), nullptr);
  return extent;
}

GlyphRow Paragraph::shape(std::size_t begin, std::size_t end) const {
  std::vector<Range> order = runs(begin, end);
  put_in_visual_order(order);
  GlyphRow row;
  double last_spacing = 0;
  for (const Range run : order) {
    for (const Glyph& glyph : shape_run(run)) {
      row.glyphs.push_back(
          {faces_[run.begin], glyph.id, spans_[glyph.character], Vec2{row.width, 0} + glyph.offset, row.width});
      row.width += glyph.advance;
      last_spacing = spacing_at(glyph.character);
    }
  }
  row.width -= last_spacing;
  return row;
}

GlyphRow Paragraph::shape_ending(char32_t ending, std::size_t end) const {
  const std::size_t span = span_before(end);
  // Three of a font's own dots match it better than another's ellipsis.
  const Face& primary = text_->spans[span].faces->primary();
  const bool takes_dots = ending == U'\u2026' && !primary.has(ending) && primary.has('.');
  const std::u32string characters = takes_dots ? U"..." : std::u32string{ending};
  return Paragraph(*text_, {characters, std::vector(characters.size() + 1, span)}, false, false)
      .shape(0, characters.size());
}

std::vector<Paragraph> split_paragraphs(const Text& text, bool wraps) {
  std::vector<Paragraph> paragraphs;
  Paragraph::Source source;
  const auto finish = [&](std::size_t span) {
    source.spans.push_back(span);
    const bool right_to_left = !paragraphs.empty() && paragraphs.back().right_to_left();
    paragraphs.emplace_back(text, std::exchange(source, {}), right_to_left, wraps);
  };
  char32_t previous = 0;
  for (std::size_t span = 0; span < text.spans.size(); ++span) {
    for (std::string_view rest = text.spans[span].text; !rest.empty();) {
      const char32_t character = take_code_point(rest);
      if (std::exchange(previous, character) == '\r' && character == '\n') continue;
      if (ends_paragraph(character)) {
        finish(span);
      } else {
        source.characters.append(character == '\t' ? spaces_in_a_tab : 1, character == '\t' ? U' ' : character);
        source.spans.resize(source.characters.size(), span);
      }
    }
  }
  finish(text.spans.size() - 1);
  return paragraphs;
}

}  // namespace offstage::text
