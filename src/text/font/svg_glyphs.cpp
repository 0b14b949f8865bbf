#include "text/font/svg_glyphs.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "base/error.hpp"
#include "base/strings/spelling.hpp"
#include "image/drawing.hpp"
#include "image/svg/svg.hpp"
#include "image/svg/svg_tree.hpp"

namespace offstage::text {
namespace {

class GlyphDrawing final : public image::Drawing, public std::enable_shared_from_this<GlyphDrawing> {
 public:
  struct Source {
    std::shared_ptr<const image::Svg> svg;
    Affine to_ink;  ///< From the SVG's unit square to that of the picture.
    Digest digest;
    bool takes_color = false;
  };

  GlyphDrawing(Source source, PixelSize own_size, const Color& color)
      : Drawing(
            {.size = own_size,
             .digest =
                 Hasher().add(source.digest).add(color.red).add(color.green).add(color.blue).add(color.alpha).digest(),
             .libraries = {SystemLibrary::librsvg}}),
        source_(std::move(source)),
        color_(color) {}

  Vec2 exact_size() const override { return size.vec(); }

  std::shared_ptr<const image::Pixels> drawn(const Affine& to_pixels, PixelSize room) const override {
    return std::make_shared<const image::Pixels>(source_.svg->draw(to_pixels * source_.to_ink, room, color_, {}));
  }

  image::SharedPicture in_color(const Color& color) const override {
    return source_.takes_color ? std::make_shared<const GlyphDrawing>(source_, size, color) : shared_from_this();
  }

 private:
  Source source_;
  Color color_;
};

/// librsvg has no custom properties, so each `var(--color0, red)` becomes the palette's colour, or else its own.
std::string with_palette(std::string_view markup, hb_face_t* tables) {
  constexpr std::string_view opening = "var(--color";
  std::string plain;
  for (std::size_t start = 0; (start = markup.find(opening)) != std::string_view::npos;) {
    plain += markup.substr(0, start);
    markup.remove_prefix(start + opening.size());
    std::size_t end = 0;
    for (int depth = 1; end < markup.size(); ++end) {
      if (markup[end] == '(') ++depth;
      if (markup[end] == ')' && --depth == 0) break;
    }
    const std::string_view inside = markup.substr(0, end);
    unsigned index = 0;
    unsigned count = std::from_chars(inside.begin(), inside.end(), index).ec == std::errc() ? 1 : 0;
    hb_color_t color = 0;
    harfbuzz().hb_ot_color_palette_get_colors(tables, 0, index, &count, &color);
    if (count > 0) {
      plain += fmt::format("#{:02x}{:02x}{:02x}{:02x}", hb_color_get_red(color), hb_color_get_green(color),
                           hb_color_get_blue(color), hb_color_get_alpha(color));
    } else if (const std::size_t comma = inside.find(','); comma != std::string_view::npos) {
      plain += trimmed(inside.substr(comma + 1));
    }
    markup.remove_prefix(std::min(end + 1, markup.size()));
  }
  return plain += markup;
}

Rect inked_pixels(const image::Bitmap& bitmap) {
  Rect ink;
  for (int y = 0; y < bitmap.height(); ++y) {
    for (int x = 0; x < bitmap.width(); ++x) {
      if (bitmap.row(y)[x].alpha > 0) ink = hull(ink, PixelRect{x, y, 1, 1}.rect());
    }
  }
  return ink;
}

}  // namespace

class SvgGlyphs::Document {
 public:
  explicit Document(ByteView file) : tree_(file) {
    for (const pugi::xml_node& element : tree_.elements()) {
      if (const pugi::xml_attribute id = element.attribute("id")) by_id_.try_emplace(id.value(), element);
      if (image::local_name(element.name()) == "style") styles_.push_back(element);
    }
  }

  /// An `svg` element an em wide, with only the glyph and what it refers to. Empty if there is no such glyph.
  std::string markup_of(std::uint32_t glyph, unsigned em) const {
    const auto found = by_id_.find(fmt::format("glyph{}", glyph));
    if (found == by_id_.end()) return "";
    pugi::xml_document own;
    pugi::xml_node root = own.append_copy(found->second);
    if (found->second != tree_.root()) {
      const pugi::xml_node shape = std::exchange(root, own.append_child(tree_.root().name()));
      for (const pugi::xml_attribute& attribute : tree_.root().attributes()) root.append_copy(attribute);
      add_definitions(found->second, root.append_child("defs"));
      root.append_move(shape);
    }
    for (const char* const key : {"x", "y", "width", "height", "overflow"}) root.remove_attribute(key);
    root.append_attribute("width") = em;
    root.append_attribute("height") = em;
    root.append_attribute("overflow") = "visible";
    std::ostringstream markup;
    root.print(markup, "", pugi::format_raw);
    return std::move(markup).str();
  }

 private:
  void add_definitions(const pugi::xml_node& glyph, pugi::xml_node definitions) const {
    std::set<pugi::xml_node> seen;
    std::vector<pugi::xml_node> waiting = styles_;
    std::set<pugi::xml_node> needed(styles_.begin(), styles_.end());
    waiting.push_back(glyph);
    const auto follow_references = [&](std::string_view text) {
      for (std::size_t hash = 0; (hash = text.find('#')) != std::string_view::npos;) {
        text.remove_prefix(hash + 1);
        const auto target = by_id_.find(text.substr(0, text.find_first_of("#) \"'")));
        if (target != by_id_.end() && needed.insert(target->second).second) waiting.push_back(target->second);
      }
    };
    for (std::size_t i = 0; i < waiting.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
      const pugi::xml_node node = waiting[i];
      if (!seen.insert(node).second) continue;
      follow_references(node.value());
      for (const pugi::xml_attribute& attribute : node.attributes()) follow_references(attribute.value());
      waiting.insert(waiting.end(), node.begin(), node.end());
    }
    // In the file's order, which matters to styles. What lies in another comes with that.
    std::vector<pugi::xml_node> outermost;
    std::ranges::copy_if(needed, std::back_inserter(outermost),
                         [&](const pugi::xml_node& node) { return node != glyph && !seen.contains(node.parent()); });
    std::ranges::sort(outermost, {}, &pugi::xml_node::offset_debug);
    for (const pugi::xml_node& node : outermost) definitions.append_copy(node);
  }

  image::SvgTree tree_;
  std::unordered_map<std::string_view, pugi::xml_node> by_id_;
  std::vector<pugi::xml_node> styles_;
};

const SvgGlyphs::Document* SvgGlyphs::document_of(std::uint32_t glyph) const {
  const Blob blob(harfbuzz().hb_ot_color_glyph_reference_svg(tables_, glyph));
  const ByteView file = blob.bytes();
  if (file.empty()) return nullptr;
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const Document>& document = documents_[file.data()];
  if (!document) document = std::make_shared<const Document>(file);
  return document.get();
}

bool SvgGlyphs::add_picture(std::uint32_t glyph, Artwork& artwork) const try {
  // Nothing tells how far a glyph reaches, so it is first drawn small, with these ems round its origin.
  constexpr Rect reach{-2, -2, 4, 2};
  constexpr double pixels_to_the_em = 16;
  constexpr PixelSize trial{96, 64};
  const Document* document = document_of(glyph);
  const unsigned em = harfbuzz().hb_face_get_upem(tables_);
  const std::string shapes = document != nullptr ? with_palette(document->markup_of(glyph, em), tables_) : "";
  if (shapes.empty()) return false;
  const std::string markup = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="{} {} {} {}">{}</svg>)", trial.width,
      trial.height, reach.left * em, reach.top * em, reach.width() * em, reach.height() * em, shapes);
  const auto svg = std::make_shared<const image::Svg>(
      as_bytes(markup), [](const std::filesystem::path& path) -> std::shared_ptr<const Bytes> {
        throw bad_input("it refers to the file {}", in_quotes(path.native()));
      });
  const Rect inked = inked_pixels(svg->draw(Affine::scaling(trial.vec()), trial, std::nullopt, {}));
  if (inked.empty()) return false;

  // What is too thin to have shown may reach a little further.
  const Rect ink = inked.grown({1, 1});
  const Affine to_ink =
      Affine::scaling(Vec2{1, 1} / ink.size()) * Affine::translation(-ink.origin()) * Affine::scaling(trial.vec());
  const bool takes_color = lower_case(shapes).find("currentcolor") != std::string::npos;
  const PixelSize size{static_cast<int>(ink.width()) * 4, static_cast<int>(ink.height()) * 4};
  artwork.picture = std::make_shared<const GlyphDrawing>(
      GlyphDrawing::Source{svg, to_ink, Digest::of(as_bytes(markup)), takes_color}, size, Color{0, 0, 0, 1});
  artwork.region = PixelRect::of(size);
  artwork.picture_box = Rect::of(reach.origin() + ink.origin() / pixels_to_the_em, ink.size() / pixels_to_the_em);
  return true;
} catch (const Error& error) {
  if (error.fault() == Fault::machine) throw;
  throw bad_input("the font's SVG glyph {} cannot be drawn: {}", glyph, error.what());
}

}  // namespace offstage::text
