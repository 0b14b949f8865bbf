#include "text/font/font_use.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/strings/unicode.hpp"
#include "text/paragraph.hpp"

namespace offstage::text {
namespace {

/// Whether the fonts' tables of characters alone show that a span has no gaps, which spares shaping it.
bool is_plainly_covered(const Span& span) {
  const FaceList& list = *span.faces;
  const bool may_borrow = !list.is_named(list.primary());
  const bool has_emoji = std::ranges::any_of(list.faces, [](const auto& face) { return face->traits().is_emoji; });
  for (std::string_view rest = span.text; !rest.empty();) {
    const char32_t character = take_code_point(rest);
    const auto draws_it = [&](const auto& face) {
      return !face->traits().may_shape_blanks && face->has(character) && (may_borrow || list.is_named(*face));
    };
    if (character == '\n') continue;
    if (!stands_alone(character) || (has_emoji && is_emoji({&character, 1}))) return false;
    if (std::ranges::none_of(list.faces, draws_it)) return false;
  }
  return true;
}

/// Whether a span's first font is there for all its text, and not just for one script or for icons.
bool has_main_font(const FaceList& list) {
  const Face& primary = list.primary();
  return list.is_named(primary) && (primary.has('a') || (list.stack.has_own_font && &primary == list.faces[0].get()));
}

struct SpanTally {
  FontGaps gaps;
  std::u32string borrowed_emoji;
  bool has_named_text = false;

  void add(std::u32string_view grapheme, const Face& face, const FaceList& list) {
    if (is_blank(grapheme.front())) return;
    if (list.is_named(face)) {
      has_named_text = has_named_text || !face.traits().is_emoji;
      return;
    }
    for (const char32_t character : grapheme) {
      if (is_invisible(character) || !face.has(character)) continue;
      gaps.borrowed += character;
      if (is_emoji(grapheme)) borrowed_emoji += character;
    }
  }

  FontGaps finish(const FaceList& list) && {
    if (has_named_text || has_main_font(list)) return std::move(gaps);
    const bool has_emoji = std::ranges::any_of(list.faces, [](const auto& face) { return face->traits().is_emoji; });
    return {std::move(gaps.missing), has_emoji ? std::move(borrowed_emoji) : U""};
  }
};

}  // namespace

std::vector<FontGaps> find_gaps(const Text& text) {
  std::vector<FontGaps> gaps(text.spans.size());
  if (std::ranges::all_of(text.spans, is_plainly_covered)) return gaps;
  std::vector<SpanTally> tallies(text.spans.size());
  for (const Paragraph& paragraph : split_paragraphs(text, false)) {
    for (const MissingCharacter each : paragraph.missing()) tallies[each.span].gaps.missing += each.character;
    for (std::size_t begin = 0, end = 1; begin < paragraph.size(); begin = end++) {
      while (paragraph.boundary(end) == Boundary::none && &paragraph.face(end) == &paragraph.face(begin)) ++end;
      const std::size_t span = paragraph.span_before(end);
      tallies[span].add(paragraph.characters().substr(begin, end - begin), paragraph.face(begin),
                        *text.spans[span].faces);
    }
  }
  for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] = std::move(tallies[i]).finish(*text.spans[i].faces);
  return gaps;
}

std::span<const std::shared_ptr<const Face>> intended_faces(const FaceList& list) {
  return std::span(list.faces).first(has_main_font(list) ? list.named_faces : list.faces.size());
}

SystemLibraries libraries_used(const Text& text) {
  std::u32string characters;
  for (const Span& span : text.spans) {
    for (std::string_view rest = span.text; !rest.empty();) characters += take_code_point(rest);
  }
  SystemLibraries libraries = libraries_for(characters, text.direction);
  for (const Paragraph& paragraph : split_paragraphs(text, false)) {
    for (const PlacedGlyph& glyph : paragraph.shape(0, paragraph.size()).glyphs) {
      const image::SharedPicture picture = glyph.face->artwork(glyph.id)->picture;
      if (picture && picture->drawing() != nullptr) libraries.insert(SystemLibrary::librsvg);
    }
  }
  return libraries;
}

Fonts fonts_used(const Text& text) {
  std::map<const Face*, std::set<std::uint32_t>> used;
  for (const Paragraph& paragraph : split_paragraphs(text, false)) {
    for (const PlacedGlyph& glyph : paragraph.shape(0, paragraph.size()).glyphs) used[glyph.face].insert(glyph.id);
  }
  Fonts fonts;
  for (const Span& span : text.spans) {
    const FaceList& list = *span.faces;
    used.try_emplace(&list.primary(), std::set{Glyph::missing});
    for (std::size_t i = 0; i < list.faces.size(); ++i) {
      for (const std::uint32_t glyph : std::exchange(used[list.faces[i].get()], {})) {
        std::shared_ptr<const Font> font = list.fonts[i]->subset_of(glyph);
        if (!font) font = list.fonts[i];
        if (std::ranges::count(fonts, font) == 0) fonts.push_back(std::move(font));
      }
    }
  }
  return fonts;
}

}  // namespace offstage::text
