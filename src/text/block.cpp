#include "text/block.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/strings/unicode.hpp"
#include "text/lines.hpp"

namespace offstage::text {
namespace {

GlyphRow glyphs_of(const Line& line, Block& block) {
  GlyphRow left = line.paragraph->shape(line.begin, line.end);
  if (line.ending == 0) return left;
  GlyphRow right = line.paragraph->shape_ending(line.ending, line.end);
  if (std::ranges::count(right.glyphs, Glyph::missing, &PlacedGlyph::id) > 0) block.missing_ending = line.ending;
  if (line.paragraph->right_to_left()) std::swap(left, right);
  for (PlacedGlyph glyph : right.glyphs) {
    glyph.at.x += left.width;
    glyph.pen += left.width;
    left.glyphs.push_back(glyph);
  }
  left.width += right.width;
  return left;
}

/// Of a line's spare width.
double share_at_left(Align align, bool right_to_left) {
  if (align == Align::center) return 0.5;
  return align == Align::right || align == (right_to_left ? Align::start : Align::end) ? 1 : 0;
}

/// For a bitmap font with `em` pixels to the em.
Rule on_whole_pixels(Rule rule, double em) {
  return {std::round(rule.top * em) / em, std::max(1.0, std::round(rule.thickness * em)) / em};
}

/// Adds glyphs to a block. A line's outlines are joined, so that letters that touch have no seam.
class Inker {
 public:
  Inker(const Text& text, Block& block) : text_(text), block_(block) {}

  void add_line(const GlyphRow& row, const Affine& to_box) {
    for (const PlacedGlyph& glyph : row.glyphs) {
      if (glyph.span != span_) finish_shape();
      span_ = glyph.span;
      const double size = text_.spans[span_].size;
      from_ems_ = to_box * Affine::scaling({size, size});
      const std::shared_ptr<const Artwork> artwork = glyph.face->artwork(glyph.id);
      if (artwork->picture) {
        add_picture(*artwork, to_box * Affine{{size, 0}, {0, size}, glyph.at},
                    glyph.face->traits().own_size.has_value());
      }
      if (size > 0) add_outlines(glyph, artwork, glyph.at / size);
    }
    finish_shape();
    add_bands(row, to_box);
  }

 private:
  void add_bands(const GlyphRow& row, const Affine& to_box) {
    for (auto first = row.glyphs.begin(), last = first; first != row.glyphs.end(); first = last) {
      last = std::find_if(first, row.glyphs.end(), [&](const PlacedGlyph& each) { return each.span != first->span; });
      const Span& span = text_.spans[first->span];
      if (!span.is_marked) continue;
      const Face::Traits& font = span.faces->primary().traits();
      const double right = last != row.glyphs.end() ? last->pen : row.width;
      const auto rect_of = [&](Rule rule) {
        if (font.own_size) rule = on_whole_pixels(rule, *font.own_size);
        return to_box.bounds({first->pen, rule.top * span.size, right, (rule.top + rule.thickness) * span.size});
      };
      block_.bands.push_back({first->span, rect_of({-font.ascent, font.ascent + font.descent}), rect_of(font.underline),
                              rect_of(font.strike)});
    }
  }

  void add_picture(const Artwork& artwork, const Affine& to_box, bool is_letter) {
    Rect box = to_box.bounds(artwork.picture_box);
    if (box.empty()) return;
    // At its own size a letter keeps to whole pixels, however its line is aligned, so that it is never resampled.
    constexpr double slip = 1e-6;
    const Vec2 pixels = artwork.region.rect().size();
    if (is_letter && std::abs(box.width() - pixels.x) < slip) {
      box = Rect::of({std::floor(box.left + 0.5 - slip), std::floor(box.top + 0.5 - slip)}, pixels);
    }
    block_.pictures.push_back({artwork.picture, artwork.region, box, span_, is_letter});
  }

  void add_outlines(const PlacedGlyph& glyph, const std::shared_ptr<const Artwork>& artwork, Vec2 at) {
    constexpr std::uint64_t odd = 0x9E37'79B9'7F4A'7C15;
    const Digest& face = glyph.face->traits().digest;
    Digest key{face.low + odd * glyph.id, face.high + odd * glyph.id};
    append({{artwork, &artwork->outline}, artwork->outline_bounds, key}, at);
    for (const Artwork::Layer& layer : artwork->layers) {
      finish_shape();
      ++key.high;
      append({{artwork, &layer.outline}, layer.outline.bounds(), key}, at);
      finish_shape(layer.color);
    }
  }

  void append(GlyphRun::Glyph glyph, Vec2 at) {
    points_ += glyph.outline->points().size();
    if (points_ > limits::text_points)
      throw bad_input("its letters have more points than the limit of {}", limits::text_points);
    if (!glyph.bounds.empty()) glyphs_.push_back({std::move(glyph), at});
  }

  void finish_shape(const std::optional<Color>& color = std::nullopt) {
    if (glyphs_.empty()) return;
    // A copy has no spare room, and letters are most of the memory of a scene with much text.
    block_.shapes.push_back({std::make_shared<const GlyphRun>(glyphs_, from_ems_), span_, color});
    glyphs_.clear();
  }

  const Text& text_;
  Block& block_;
  std::vector<GlyphRun::Placed> glyphs_;
  Affine from_ems_;
  std::size_t span_ = 0;
  std::size_t points_ = 0;
};

/// A text's paragraphs. A font with optical sizes has other glyphs at each scale that the text is tried at.
class Shapings {
 public:
  Shapings(const Text& text, bool wraps) : text_(text), wraps_(wraps) {}

  const std::vector<Paragraph>& at(double scale) {
    const auto has_optical_sizes = [](const Span& span) { return span.faces->has_optical_sizes(); };
    if (std::ranges::none_of(text_.spans, has_optical_sizes)) {
      return paragraphs_.empty() ? paragraphs_.emplace_back(split_paragraphs(text_, wraps_)) : paragraphs_.front();
    }
    Text& sized = texts_.emplace_back(text_);
    for (Span& span : sized.spans) {
      Look look = span.faces->look;
      look.size = span.size * scale;
      span.faces = std::make_shared<const FaceList>(span.faces->stack, std::move(look));
    }
    return paragraphs_.emplace_back(split_paragraphs(sized, wraps_));
  }

 private:
  const Text& text_;
  bool wraps_;
  std::deque<Text> texts_;
  std::deque<std::vector<Paragraph>> paragraphs_;
};

/// Fits the lines, sizes `block`, and calls `visit` with each line, its glyphs, its start and its scale.
template <class Visit>
void place_lines(const Text& text, const Frame& frame, Block& block, const Visit& visit) {
  Shapings shapings(text, std::isfinite(frame.wrap_width()));
  const Lines lines = fit_lines(std::bind_front(&Shapings::at, &shapings), frame);
  block.needed = lines.size * lines.scale;
  block.size = {frame.width.value_or(block.needed.x), frame.height.value_or(block.needed.y)};
  block.overflows = lines.overflows(frame);
  block.has_ellipsis = lines.has_ellipsis;

  double top = (block.size.y - block.needed.y) * frame.share_above;
  block.baseline = top + lines.lines.front().extent.above * lines.scale;
  for (const Line& line : lines.lines) {
    const GlyphRow row = glyphs_of(line, block);
    const double spare = block.size.x - row.width * lines.scale;
    const double baseline = top + line.extent.above * lines.scale;
    visit(line, row, Vec2{spare * share_at_left(frame.align, line.paragraph->right_to_left()), baseline}, lines.scale);
    top = baseline + line.extent.below * lines.scale;
  }
}

}  // namespace

Rect Block::ink_bounds(const Affine& transform) const {
  Rect ink;
  for (const Shape& shape : shapes) ink = hull(ink, shape.glyphs->bounds(transform));
  for (const Picture& each : pictures) ink = hull(ink, transform.bounds(each.box));
  return ink;
}

std::size_t Block::bytes() const {
  std::size_t sum = bands.size() * sizeof(Band);
  for (const Shape& shape : shapes) sum += sizeof(Shape) + sizeof(GlyphRun) + shape.glyphs->glyphs().size_bytes();
  for (const Picture& each : pictures)
    sum += static_cast<std::size_t>(each.region.size().area()) * sizeof(image::Rgba8);
  return sum;
}

Block set_block(const Text& text, const Frame& frame) {
  Block block;
  Inker inker(text, block);
  place_lines(text, frame, block, [&](const Line& /*line*/, const GlyphRow& row, Vec2 start, double scale) {
    const Affine upright = frame.y_is_up ? Affine{{1, 0}, {0, -1}, {0, block.size.y}} : Affine{};
    inker.add_line(row, upright * Affine{{scale, 0}, {0, scale}, start});
  });
  // Letters from one page are drawn together, as the renderer merges only neighbours.
  std::ranges::stable_sort(block.pictures, {},
                           [](const Block::Picture& each) { return each.is_tinted ? each.picture->digest : Digest{}; });
  return block;
}

Transcript transcribe(const Text& text, const Frame& frame) {
  Block block;
  Transcript transcript;
  place_lines(text, frame, block, [&](const Line& line, const GlyphRow& row, Vec2 start, double scale) {
    std::string shown;
    for (std::size_t i = line.begin; i < line.end; ++i) {
      if (line.paragraph->character(i) != U'\u00AD') append_utf8(shown, line.paragraph->character(i));
    }
    if (line.ending != 0) append_utf8(shown, line.ending);
    const Rect box{start.x, start.y - line.extent.above * scale, start.x + row.width * scale,
                   start.y + line.extent.below * scale};
    transcript.rows.push_back({std::move(shown), box, start.y});
    transcript.scale = scale;
  });
  return transcript;
}

}  // namespace offstage::text
