#include "nodes/text/text_marks.hpp"

#include <utility>

namespace offstage::nodes {
namespace {

/// Neighbours of one paint are one path, so that they have no seam and no overlap.
template <class PaintOf>
void paint_bands(scene::Painter& painter, const text::Block& block, Rect text::Block::Band::* part,
                 const PaintOf& paint_of) {
  Path path;
  Paint current;
  const auto finish = [&] {
    if (path.points().empty()) return;
    painter.draw(draw::Outline{std::make_shared<const Path>(std::exchange(path, {})), FillRule::nonzero,
                               current.at(painter.placement())});
  };
  for (const text::Block::Band& band : block.bands) {
    const std::optional<Paint> paint = paint_of(band.span);
    if (!paint || (band.*part).empty()) continue;
    if (paint->gradient != current.gradient || paint->color.at(painter.when()) != current.color.at(painter.when()))
      finish();
    current = *paint;
    path.append(Path::of({band.*part}));
  }
  finish();
}

std::optional<Paint> paint_of_decoration(const std::optional<TextDecoration>& decoration, const StyledSpan& span,
                                         const Instant& when) {
  if (!decoration || !decoration->is_drawn.at(when)) return std::nullopt;
  if (decoration->paint || span.own_size()) return decoration->paint.value_or(span.tint());
  const TextStyle& style = span.style();
  const bool is_hollow =
      !style.color.gradient && style.color.color.is_constant() && style.color.color.initial().alpha == 0;
  return is_hollow && style.stroke ? style.stroke->color : style.color;
}

}  // namespace

void paint_marks_behind(scene::Painter& painter, const text::Block& block, std::span<const StyledSpan> spans) {
  paint_bands(painter, block, &text::Block::Band::whole,
              [&](std::size_t span) { return spans[span].style().extras->highlight; });
  paint_bands(painter, block, &text::Block::Band::underline, [&](std::size_t span) {
    return paint_of_decoration(spans[span].style().extras->underline, spans[span], painter.when());
  });
}

void paint_strikes(scene::Painter& painter, const text::Block& block, std::span<const StyledSpan> spans) {
  paint_bands(painter, block, &text::Block::Band::strike, [&](std::size_t span) {
    return paint_of_decoration(spans[span].style().extras->strike, spans[span], painter.when());
  });
}

}  // namespace offstage::nodes
