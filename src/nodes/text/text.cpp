#include <algorithm>
#include <mutex>

#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "nodes/kinds.hpp"
#include "nodes/text/text_marks.hpp"
#include "nodes/text/text_pictures.hpp"
#include "nodes/text/text_style.hpp"
#include "scene/load/scene_reader.hpp"
#include "scene/load/tracer.hpp"
#include "scene/uv.hpp"
#include "text/font/font_use.hpp"
#include "text/typesetter.hpp"

namespace offstage::nodes {

enum class VerticalAlign : std::uint8_t { start, center, end, top, bottom };
enum class TextWrap : std::uint8_t { normal, balance };
enum class WordBreak : std::uint8_t { normal, keep_all };

}  // namespace offstage::nodes

template <>
inline constexpr auto offstage::spec::names_of<offstage::nodes::TextWrap> = names("normal", "balance");
template <>
inline constexpr auto offstage::spec::names_of<offstage::nodes::WordBreak> = names("normal", "keep_all");
template <>
inline constexpr auto offstage::spec::names_of<offstage::nodes::VerticalAlign> =
    names("start", "center", "end", "top", "bottom");
template <>
inline constexpr auto offstage::spec::names_of<offstage::text::Align> =
    names("start", "center", "end", "left", "right");
template <>
inline constexpr auto offstage::spec::names_of<offstage::text::Direction> = names("auto", "ltr", "rtl");

namespace offstage::nodes {
namespace {

/// A text that shrinks takes a font size that is a whole number of these below its own.
constexpr double shrinking_step = 0.25;

double share_above(VerticalAlign align) {
  if (align == VerticalAlign::center) return 0.5;
  return align == VerticalAlign::end || align == VerticalAlign::bottom ? 1 : 0;
}

/// `"漢" (U+6F22), "字" (U+5B57)`
std::string list_characters(std::u32string_view characters) {
  constexpr std::size_t max_named = 8;
  std::u32string named;
  std::string list;
  for (const char32_t character : characters) {
    if (named.find(character) != std::u32string::npos) continue;
    if (named.size() == max_named) return list + " and others";
    std::string utf8;
    append_utf8(utf8, character);
    list += fmt::format("{}{} (U+{:04X})", named.empty() ? "" : ", ", in_quotes(utf8), std::uint32_t{character});
    named += character;
  }
  return list;
}

/// The object that holds a span's `text`: the node itself, if it has no `spans`.
const spec::Value& place_of_span(const spec::Value& node, std::size_t span) {
  const std::span<const spec::Value> written = node.place_of("spans").items();
  return span < written.size() ? written[span] : node;
}

struct TextNode final : scene::Content {
  std::string wording;
  std::vector<WrittenSpan> written_spans;
  TextStyle style;
  text::Align align = text::Align::start;
  VerticalAlign valign = VerticalAlign::start;
  TextWrap wrap = TextWrap::normal;
  WordBreak word_break = WordBreak::normal;
  draw::Filter filter = draw::Filter::linear;
  std::optional<Animated<double>> line_height;
  text::Direction direction = text::Direction::automatic;
  std::optional<Animated<spec::Length>> width;
  std::optional<scene::AutoSize> size;
  std::optional<Animated<double>> min_font_size;
  std::optional<Animated<double>> max_lines;

  std::vector<StyledSpan> spans;
  std::shared_ptr<text::Typesetter> typesetter;
  std::string name;  ///< For messages.
  bool is_from_variable = false;

  /// The block that was last painted, of a text that time does not change. A scene may have more of them than the
  /// typesetter keeps.
  struct Painted {
    std::mutex mutex;
    text::Frame frame;
    std::shared_ptr<const text::Block> block;
  };
  mutable Painted painted;

  static const spec::FieldTable<TextNode>& table() {
    using spec::field;
    static const spec::FieldTable<TextNode> table(
        "Text node", "Lines of text. Without `width` or `size`, its box fits them. [Text](text.md) tells more.",
        {field<&TextNode::wording>("text", "What it shows; never markup"),
         field<&TextNode::written_spans>("spans", "Parts with their own styles, in place of `text`"),
         spec::fields_of<&TextNode::style>(),
         field<&TextNode::align>("align", "Of each line. `start` and `end` follow its direction"),
         field<&TextNode::valign>("valign", "Of the lines in a box that is taller. `start` is the top"),
         field<&TextNode::line_height>("line_height", "Times `font_size`; without it, the font's own").at_least(0),
         field<&TextNode::direction>("direction", "`auto` follows each paragraph's first strong letter"),
         field<&TextNode::width>("width", "Its box's width, at which it wraps").at_least(0),
         field<&TextNode::size>("size",
                                "Its box, in which it wraps and must fit. A side that is `\"auto\"` fits the lines")
             .at_least(0),
         field<&TextNode::wrap>("wrap", "`balance` wraps at the narrowest width that gives no more lines"),
         field<&TextNode::word_break>("word_break",
                                      "`keep_all` ends no line between Chinese, Japanese or Korean letters"),
         field<&TextNode::filter>("filter",
                                  "How a bitmap font's letters are scaled. `nearest` keeps their pixels square"),
         field<&TextNode::min_font_size>("min_font_size", "It shrinks as far as this to fit")
             .above(0)
             .up_to_limit(limits::font_size),
         field<&TextNode::max_lines>("max_lines", "The last ends with an ellipsis if there is more").at_least(1)});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    const spec::Value* id = value.find("id");
    name = id != nullptr && id->is_string() ? "the text " + in_quotes(id->string()) : "the text";
    check_keys(reader, value);
    const scene::Language& language = scene::SceneReader::of(reader).language();
    if (value.find("lang") == nullptr) style.lang = language.tag;
    if (value.find("direction") == nullptr && language.is_right_to_left()) direction = text::Direction::rtl;
    typesetter = scene::SceneReader::of(reader).library().typesetter();
    if (written_spans.empty()) written_spans.push_back({std::move(wording)});
    const bool has_size = value.find("font_size") != nullptr;
    std::size_t bytes = 0;
    for (WrittenSpan& span : written_spans) {
      bytes += span.text.size();
      const StyledSpan::Given given{has_size || span.font_size, value.find("color") != nullptr || span.color};
      const spec::Value& place = place_of_span(value, spans.size());
      is_from_variable = is_from_variable || place.place_of("text").is_data();
      spans.emplace_back(reader, place, std::move(span.text), span.over(style), given);
    }
    if (!has_size) take_own_size();
    if (has_size || std::ranges::all_of(spans, &StyledSpan::has_fonts)) check_min_font_size(reader, value);
    // These point into the document.
    written_spans.clear();
    style.font = {};
    if (bytes > limits::text_bytes) {
      reader.fail(value, "{} bytes of text is over the limit of {}", bytes, limits::text_bytes);
    } else if (std::ranges::all_of(spans, &StyledSpan::has_fonts)) {
      try {
        check_characters(reader, value);
        check_font_settings(reader, spans, name);
        if (filter != draw::Filter::linear && std::ranges::none_of(spans, &StyledSpan::has_bitmap_font)) {
          reader.warn(value.place_of("filter"), R"("filter" does nothing, as the text has no bitmap font)");
        }
        trace_fonts(scene::SceneReader::of(reader));
      } catch (const Error& error) {
        reader.fail(value, named(error));
      }
    }
  }

  void check_keys(spec::Reader& reader, const spec::Value& value) const {
    const bool has_spans = value.find("spans") != nullptr;
    if (has_spans == (value.find("text") != nullptr)) {
      reader.fail(value.place_of("spans"), R"(a text needs "text" or "spans"{})", has_spans ? ", not both" : "");
    }
    if (width && size) reader.fail(value.place_of("width"), R"(a text has a "width" or a "size", not both)");
    if (const spec::Value& max = value.place_of("max_lines"); max.is_number() && std::fmod(max.number(), 1) != 0) {
      reader.fail_expecting(max, "a whole number");
    }
  }

  /// Without a `font_size`, shrinking starts from that of its bitmap fonts.
  void take_own_size() {
    const auto size_of = [](const StyledSpan& span) { return span.own_size().value_or(0); };
    if (const double largest = size_of(*std::ranges::max_element(spans, {}, size_of)); largest > 0)
      style.font_size = largest;
  }

  void check_min_font_size(spec::Reader& reader, const spec::Value& value) const {
    if (min_font_size && min_font_size->is_constant() && style.font_size.is_constant() &&
        min_font_size->initial() > style.font_size.initial()) {
      reader.fail(value.place_of("min_font_size"), R"({} is more than the "font_size", {})", min_font_size->initial(),
                  style.font_size.initial());
    }
  }

  void check_characters(spec::Reader& reader, const spec::Value& value) const {
    const std::vector<text::FontGaps> gaps = text::find_gaps(text_at({}));
    for (std::size_t i = 0; i < spans.size(); ++i) {
      const auto& [missing, borrowed] = gaps[i];
      const spec::Value& place = place_of_span(value, i).place_of("text");
      if (!borrowed.empty()) {
        reader.warn(place, fmt::format(R"({} takes {} from the built-in font; add a font that can draw that to the )"
                                       R"(scene's "fonts", or "DejaVu Sans" to allow it)",
                                       name, list_characters(borrowed)));
      }
      if (missing.empty()) continue;
      const std::string message = fmt::format("no font has {} for {}", list_characters(missing), name);
      if (scene::SceneReader::of(reader).library().options().allows_missing_glyphs) {
        reader.warn(place, message + "; a box is drawn");
      } else {
        reader.fail(place, R"({}; add one to the scene's "fonts", or draw a box with --missing-glyphs warn)", message);
      }
    }
  }

  Error named(const Error& error) const {
    return {error.fault(), fmt::format("cannot set {}: {}", name, error.what())};
  }

  void trace_fonts(scene::SceneReader& scene_reader) const {
    scene::Tracer* const tracer = scene_reader.tracer();
    if (tracer == nullptr) return;
    const text::Text first = text_at({});
    tracer->current().fonts = scene_reader.fonts().files_of(text::fonts_used(first));
    tracer->current().libraries.merge(text::libraries_used(first));
  }

  bool is_picture() const override { return true; }
  scene::Sizing sizing() const override {
    return size ? size->sizing(true) : scene::Sizing{!width, true, width.has_value()};
  }
  bool has_own_height() const { return size && !size->is_auto[1]; }

  text::Text text_at(const Instant& when) const {
    text::Text now{.direction = direction};
    now.keeps_words = word_break == WordBreak::keep_all;
    for (const StyledSpan& span : spans) now.spans.push_back(span.at(when));
    if (line_height) now.line_height = line_height->at(when);
    return now;
  }

  text::Frame frame_in(const scene::Room& room) const {
    text::Frame frame{room.width, room.height, room.widest, align, share_above(valign)};
    frame.is_balanced = wrap == TextWrap::balance;
    if (size) {
      const Vec2 sides = room.size(room.resolve(size->lengths));
      if (!size->is_auto[0]) frame.width = sides.x;
      if (!size->is_auto[1]) frame.height = sides.y;
    }
    if (width && !room.width) frame.width = width->at(room.when).of(room.parent.x);
    if (max_lines) frame.max_lines = static_cast<std::size_t>(max_lines->at(room.when));
    if (const double font_size = style.font_size.at(room.when); min_font_size && font_size > 0) {
      frame.min_scale = std::clamp(min_font_size->at(room.when) / font_size, 1e-9, 1.0);
      frame.scale_step = shrinking_step / font_size;
    }
    return frame;
  }

  std::shared_ptr<const text::Block> set(const Instant& when, const text::Frame& frame) const {
    if (const std::lock_guard lock(painted.mutex); painted.block && painted.frame == frame) return painted.block;
    try {
      return typesetter->set(text_at(when), frame);
    } catch (const Error& error) {
      throw named(error);
    }
  }

  void remember(const text::Frame& frame, const std::shared_ptr<const text::Block>& block) const {
    if ((line_height && !line_height->is_constant()) || !std::ranges::all_of(spans, &StyledSpan::is_set_alike_always))
      return;
    const std::lock_guard lock(painted.mutex);
    painted.frame = frame;
    painted.block = block;
  }

  scene::Box box(const scene::Room& room) const override {
    const text::Frame frame = frame_in(room);
    if (frame.width && frame.height) return scene::Box::of_size({*frame.width, *frame.height});
    const auto block = set(room.when, frame);
    if (!room.width && !room.height && room.widest == HUGE_VAL) remember(frame, block);
    return scene::Box::of_size(block->size);
  }

  std::optional<double> baseline(const scene::Room& room) const override {
    return set(room.when, frame_in(room))->baseline;
  }

  std::optional<scene::TextReport> report_text(const scene::Placement& placement) const override {
    const text::Text now = text_at(placement.when);
    text::Transcript transcript = text::transcribe(now, frame_in(placement.room));
    scene::TextReport report{.font_size = style.font_size.at(placement.when) * transcript.scale};
    for (const text::Span& span : now.spans) report.text += span.text;
    const Affine to_frame = placement.upright_world();
    for (auto& [shown, row, level] : transcript.rows) {
      report.lines.push_back(
          {std::move(shown), to_frame.bounds(row), to_frame.point({(row.left + row.right) / 2, level}).y});
    }
    return report;
  }

  std::optional<std::string> audit(const scene::Room& room) const override {
    const bool has_bitmap_font =
        std::ranges::any_of(spans, [](const StyledSpan& span) { return span.own_size().has_value(); });
    if (!size && !room.height && !room.is_capped && !(max_lines && min_font_size) && !has_bitmap_font)
      return std::nullopt;
    const auto block = set(room.when, frame_in(room));
    if (block->missing_ending != 0) {
      return fmt::format("no font has {} to end a line of {}; a box is drawn",
                         list_characters({&block->missing_ending, 1}), name);
    }
    if (block->has_ellipsis && min_font_size) {
      return fmt::format(
          R"({} is cut short with an ellipsis: even at its "min_font_size" it has more than its "max_lines")", name);
    }
    if ((!size && !room.is_capped) || !block->overflows) return std::nullopt;
    return fmt::format(R"({} overflows its "{}": it needs {} x {} and has {:.6g} x {:.6g}; )"
                       R"(a lower "min_font_size" shrinks it, and "max_lines" cuts it)",
                       name, room.is_capped ? "max_size" : "size", std::ceil(block->needed.x),
                       std::ceil(block->needed.y), block->size.x, block->size.y);
  }

  Rect variable_text_bounds(const scene::Placement& placement, const Rect& picture) const override {
    if (!is_from_variable) return {};
    // A box that follows the lines holds them, and spares setting them again.
    const Rect box = placement.world.bounds(placement.box.shape.rect);
    if (!has_own_height() && !placement.room.height && intersection(box, picture) == box) return {};
    return set(placement.when, frame_in(placement.room))->ink_bounds(placement.upright_world());
  }

  void paint(scene::Painter& painter) const override {
    text::Frame frame = frame_in(painter.room());
    // Outlines are made in local space, where a gradient's points are.
    frame.y_is_up = painter.upright({}).determinant() < 0;
    const auto block = set(painter.when(), frame);
    remember(frame, block);
    paint_marks_behind(painter, *block, spans);
    const auto fill_of = [&](const text::Block::Shape& shape) -> draw::Paint {
      return shape.color ? *shape.color : spans[shape.span].style().color.at(painter.placement());
    };
    for (const text::Block::Shape& shape : block->shapes) {
      const auto& stroke = spans[shape.span].style().stroke;
      if (std::optional<Pen> pen = stroke ? stroke->pen_of(painter) : std::nullopt) {
        painter.draw(draw::Glyphs{shape.glyphs, stroke->color.at(painter.placement()),
                                  GlyphStroke{*std::move(pen), draw::is_opaque(fill_of(shape))}});
      }
    }
    for (const text::Block::Shape& shape : block->shapes) painter.draw(draw::Glyphs{shape.glyphs, fill_of(shape)});
    for (auto first = block->pictures.begin(), last = first; first != block->pictures.end(); first = last) {
      last = std::find_if(first, block->pictures.end(), [&](const auto& each) {
        return each.span != first->span || each.is_tinted != first->is_tinted;
      });
      const StyledSpan& span = spans[first->span];
      if (first->is_tinted) {
        paint_text_pictures(painter, {first, last}, span.tint().at(painter.placement()), filter);
      } else {
        paint_emoji(painter, {first, last}, span.style().color.at(painter.placement()));
      }
    }
    paint_strikes(painter, *block, spans);
  }
};

}  // namespace

scene::NodeKind text_kind() { return scene::NodeKind::of<TextNode>("text"); }

}  // namespace offstage::nodes
