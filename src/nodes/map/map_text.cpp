#include "nodes/map/map_text.hpp"

#include <algorithm>
#include <utility>

#include "base/strings/spelling.hpp"
#include "scene/load/scene_reader.hpp"
#include "scene/load/tracer.hpp"
#include "text/font/font_use.hpp"
#include "text/typesetter.hpp"

namespace offstage::nodes {
namespace {

constexpr std::uint32_t kerning_tag = 0x6B65'726E;  // "kern"

/// Puts the family first. False if it is not there.
bool prefer_family(text::FontStack& stack, std::string_view family) {
  const auto is_it = [&](const text::Fonts& fonts) {
    return std::ranges::any_of(fonts.front()->traits().names,
                               [&](const std::string& name) { return text::is_same_family(name, family); });
  };
  const auto found = std::ranges::find_if(stack.named, is_it);
  if (found == stack.named.end() && !is_it(stack.built_in)) return false;
  text::Fonts first = found != stack.named.end() ? *found : stack.built_in;
  stack.named.insert(stack.named.begin(), std::move(first));
  return true;
}

}  // namespace

MapText::MapText(scene::SceneReader& reader, const assets::MapObject& object, std::vector<spec::Remark>& warnings)
    : style_(object.text), box_(object.box) {
  const text::Look look{style_->bold ? 700 : 400, style_->italic};
  std::optional<text::FontStack> stack = reader.fonts().stack_for(nullptr, {&look, 1});
  if (!stack) return;
  const std::string family = lower_case(style_->family);
  if (!family.empty() && family != "sans-serif" && family != "sans serif" && !prefer_family(*stack, family)) {
    warnings.push_back(
        {object.offset, fmt::format(R"(the font {} is not among the scene's "fonts", so another is used)",
                                    in_quotes(style_->family))});
  }
  text::Span span{style_->text, std::make_shared<const text::FaceList>(std::move(*stack), look), style_->size};
  if (!style_->kerns) span.features.push_back({kerning_tag, 0});
  span.is_marked = style_->underline || style_->strike;
  const text::Text whole{{std::move(span)}};
  if (!text::find_gaps(whole).front().missing.empty()) {
    warnings.push_back(
        {object.offset, fmt::format(R"(no font has all of {}, so boxes are drawn; add one to the scene's "fonts")",
                                    in_quotes(style_->text))});
  }
  text::Frame frame{.align = text::Align::center};
  if (style_->align.x != 0.5) frame.align = style_->align.x == 0 ? text::Align::left : text::Align::right;
  if (style_->wraps) frame.widest = std::max(box_.width(), 0.0);
  block_ = reader.library().typesetter()->set(whole, frame);
  if (scene::Tracer* const tracer = reader.tracer()) {
    for (assets::File& font : reader.fonts().files_of(text::fonts_used(whole)))
      tracer->current().fonts.push_back(std::move(font));
    tracer->current().libraries.merge(text::libraries_used(whole));
  }
}

void MapText::paint(const Affine& to_frame, const Color& tint, draw::NodeIndex node, draw::Items& items) const {
  if (!block_) return;
  // As in Tiled, the box cuts it off, and one of no size does not.
  const bool is_cut = !box_.empty() && (block_->size.x > box_.width() || block_->size.y > box_.height());
  draw::Items& parts =
      is_cut ? std::get<draw::Clip>(items.emplace_back(draw::Clip{{box_}}, to_frame).what).items : items;
  const Affine placed = to_frame * Affine::translation((box_.size() - block_->size) * style_->align);
  const auto add = [&](auto what, const Color& color) {
    parts.push_back({std::move(what), placed, tint * color, {}, node});
  };
  for (const text::Block::Shape& shape : block_->shapes)
    add(draw::Glyphs{shape.glyphs, shape.color.value_or(style_->color)}, Color::white());
  for (const text::Block::Picture& glyph : block_->pictures)
    add(draw::Sprite{{glyph.picture, glyph.region}, {glyph.box}}, glyph.is_tinted ? style_->color : Color::white());
  for (const text::Block::Band& band : block_->bands) {
    if (style_->underline) add(draw::Box{{band.underline}, style_->color}, Color::white());
    if (style_->strike) add(draw::Box{{band.strike}, style_->color}, Color::white());
  }
}

}  // namespace offstage::nodes
