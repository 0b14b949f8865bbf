#pragma once

#include <string>
#include <vector>

#include "text/text.hpp"

namespace offstage::text {

/// A glyph at its place along a line, from the left end of the baseline.
struct PlacedGlyph {
  const Face* face;
  std::uint32_t id;
  std::size_t span;
  Vec2 at;
  double pen;  ///< Where its advance starts.
};

/// Glyphs from left to right.
struct GlyphRow {
  std::vector<PlacedGlyph> glyphs;
  double width = 0;
};

struct LineExtent {
  double above = 0;  ///< The baseline.
  double below = 0;
};

struct MissingCharacter {
  char32_t character;
  std::size_t span;
};

/// The characters between two line ends, in normal form C, each with its face and width. It points to its Text. Places
/// count characters.
class Paragraph {
 public:
  struct Source {
    std::u32string characters;
    std::vector<std::size_t> spans;  ///< One for each character, and one for the end.
  };

  Paragraph(const Text& text, Source source, bool usually_right_to_left, bool wraps);

  std::size_t size() const { return characters_.size(); }
  char32_t character(std::size_t place) const { return characters_[place]; }
  std::u32string_view characters() const { return characters_; }
  const Face& face(std::size_t place) const { return *faces_[place]; }
  bool right_to_left() const { return levels_.right_to_left; }
  Boundary boundary(std::size_t place) const { return place < size() ? boundaries_[place] : Boundary::line; }
  std::size_t span_before(std::size_t place) const { return spans_[place > 0 ? place - 1 : 0]; }
  const std::vector<MissingCharacter>& missing() const { return missing_; }

  /// `end` without the spaces before it.
  std::size_t trimmed(std::size_t begin, std::size_t end) const;
  double width(std::size_t begin, std::size_t end) const;
  LineExtent extent(std::size_t begin, std::size_t end) const;
  GlyphRow shape(std::size_t begin, std::size_t end) const;
  /// A hyphen or an ellipsis in the style of what comes before `end`.
  GlyphRow shape_ending(char32_t ending, std::size_t end) const;

 private:
  struct Range {
    std::size_t begin;
    std::size_t end;
  };

  const Span& span_at(std::size_t place) const { return text_->spans[spans_[place]]; }
  double spacing_at(std::size_t place) const;
  std::size_t end_of_grapheme(std::size_t begin) const;
  void compose(bool wraps);
  void choose_faces();
  void measure();
  void note_missing(Range cluster);
  bool continues_run(std::size_t place) const;
  std::vector<Range> runs(std::size_t begin, std::size_t end) const;
  void put_in_visual_order(std::vector<Range>& runs) const;
  /// In pixels, with the letter spacing.
  std::vector<Glyph> shape_run(Range run) const;

  const Text* text_;
  std::u32string characters_;
  std::vector<std::size_t> spans_;
  std::vector<Boundary> boundaries_;
  BidiLevels levels_;
  std::vector<std::uint32_t> scripts_;
  std::vector<const Face*> faces_;
  std::vector<double> offsets_;  ///< The width of all that comes before each place.
  std::vector<MissingCharacter> missing_;
};

/// At least one. Without `wraps` they may not know where lines can end.
std::vector<Paragraph> split_paragraphs(const Text& text, bool wraps);

}  // namespace offstage::text
