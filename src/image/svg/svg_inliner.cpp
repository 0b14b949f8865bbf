#include "image/svg/svg_inliner.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <mutex>
#include <sstream>

#include "base/limits.hpp"
#include "base/strings/data_uri.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/encode.hpp"
#include "image/svg/css.hpp"
#include "image/svg/svg_gaps.hpp"
#include "image/svg/svg_source.hpp"

namespace offstage::image {
namespace {

bool has_scheme(std::string_view url) {
  const std::size_t colon = url.find(':');
  return url.starts_with("//") || (colon != std::string_view::npos && colon > 1 && colon < url.find('/'));
}

std::string label_of(std::string_view url) { return is_data_uri(url) ? "a data: URI" : in_quotes(url); }

/// Runs `work`, and says in its errors that they lie in what `url` leads to.
template <class Work>
auto inside(std::string_view url, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    const std::string step = fmt::format("it refers to {}: ", label_of(url));
    const std::string& cause = error.diagnostics().front().message;
    throw Error(error.fault(), cause.find(step) != std::string::npos ? cause : step + cause);
  }
}

std::string text_within(const pugi::xml_node& element) {
  std::string text;
  for (const pugi::xml_node& child : element.children()) text += child.value();
  return text;
}

/// FreeType can make no larger font, and Pango would leave the text out.
void check_svg_font_size(std::string_view value) {
  constexpr double max_size = 65'535;
  value = trimmed(value);
  double size = 0;
  std::from_chars(value.begin(), value.end(), size);
  if (size > max_size) throw bad_input("a font-size of {} is over the limit of {}", size, max_size);
}

std::string printed(const pugi::xml_node& root) {
  std::ostringstream markup;
  root.print(markup, "", pugi::format_raw);
  return std::move(markup).str();
}

std::string png_uri(const Bitmap& bitmap) { return to_data_uri("image/png", Encoder().encode(bitmap, {})); }

/// librsvg would ignore its orientation and its colour profile, and leave out in silence what it cannot decode.
SvgMarkup::Hole hole_for_bitmap(std::shared_ptr<const Bytes> file) {
  const auto made = std::make_shared<std::pair<std::once_flag, std::string>>();
  return [made, file = std::move(file)](int /*side*/, std::span<const SvgFont> /*fonts*/) {
    std::call_once(made->first, [&] { made->second = png_uri(decode_pixels(*file).bitmap); });
    return made->second;
  };
}

/// librsvg would draw it at its own size. As large as the SVG that shows it is large enough.
SvgMarkup::Hole hole_for_svg(SvgMarkup markup) {
  return [markup = std::move(markup)](int side, std::span<const SvgFont> fonts) {
    const Vec2 exact = markup.size * (side / std::max(markup.size.x, markup.size.y));
    const auto whole = [](double length) { return static_cast<int>(std::max(std::round(length), 1.0)); };
    const PixelSize room{whole(exact.x), whole(exact.y)};
    return png_uri(markup.draw(Affine::scaling(room.vec()), room, {}, fonts));
  };
}

Digest guest_key(ByteView file, const std::filesystem::path& folder) {
  return Hasher().add(Digest::of(file)).add((folder / "").lexically_normal().native()).digest();
}

}  // namespace

SvgInliner::Fetched SvgInliner::fetch(std::string_view url, const Origin& origin) {
  if (origin.depth >= limits::svg_nesting)
    throw bad_input("files refer to each other in a circle, or deeper than the limit of {}", limits::svg_nesting);
  if (is_data_uri(url))
    return {std::make_shared<const Bytes>(from_data_uri(url)),
            {origin.host, origin.folder, origin.depth + 1, origin.prefix}};
  if (lower_case(url.substr(0, 8)) == "file:///") url.remove_prefix(7);
  if (has_scheme(url)) throw bad_input("offstage fetches nothing; save it beside the SVG, and refer to that");
  const std::filesystem::path path = origin.folder / percent_decoded(url.substr(0, url.find_first_of("?#")));
  return {read_(path), {origin.host, path.parent_path(), origin.depth + 1, origin.prefix}};
}

void SvgInliner::add_weight(std::int64_t weight) {
  weight_ += weight;
  if (weight_ <= limits::svg_elements) return;
  throw bad_input("with the files that it refers to, the SVG has more elements than the limit of {}",
                  limits::svg_elements);
}

SvgMarkup SvgInliner::inlined(ByteView file) {
  SvgMarkup markup = whole_picture(file, {});
  if (!errors_.empty()) throw Error(Fault::input, std::move(errors_));
  return markup;
}

SvgMarkup SvgInliner::whole_picture(ByteView file, Origin origin) {
  const SvgTree tree(file);
  Host host{{.size = tree.fix_size(), .hole_word = "hole" + Digest::of(file).hex()}};
  origin.host = &host;
  origin.prefix.clear();
  take_in(tree, file, origin);

  pugi::xml_node root = tree.root();
  const std::string style = root.attribute("style").value();
  root.remove_attribute("style");
  root.prepend_attribute("style") = style.c_str();
  root.append_child(pugi::node_pcdata).set_value(" ");  // So that it has a closing tag.
  host.markup.text = printed(root);
  if (!host.guests_text.empty())
    host.markup.text.insert(host.markup.text.rfind("</"), "<defs>" + host.guests_text + "</defs>");
  return std::move(host.markup);
}

const SvgInliner::Guest& SvgInliner::take_in(const SvgTree& tree, ByteView file, const Origin& origin) {
  constexpr std::size_t max_errors = 20;
  Guest& guest = origin.host->guests[guest_key(file, origin.folder)] = {.prefix = origin.prefix};
  for (const pugi::xml_node& element : tree.elements()) guest.ids.insert(element.attribute("id").value());
  const std::int64_t before = weight_;
  add_weight(tree.weight(warnings_));
  for (const pugi::xml_node& note : tree.document().children("xml-stylesheet")) {
    pugi::xml_document pseudo;
    pseudo.load_string(fmt::format("<a {}/>", note.value()).c_str());
    const std::string rule = fmt::format("@import \"{}\";", pseudo.child("a").attribute("href").value());
    tree.root().prepend_child("style").text() = inlined_css(rule, origin).c_str();
  }
  for (const pugi::xml_node& element : tree.elements()) {
    try {
      inline_element(element, origin);
    } catch (const Error& error) {
      if (origin.depth > 0 || error.fault() == Fault::machine) throw;
      if (std::ranges::count(errors_, error.diagnostics().front()) == 0) errors_.push_back(error.diagnostics().front());
      if (errors_.size() == max_errors || weight_ > limits::svg_elements || bytes_ > limits::svg_bytes) break;
    }
  }
  // Files that are meant to be pasted into HTML lack these.
  if (tree.root().attribute("xmlns").empty()) set_attribute(tree.root(), "xmlns", "http://www.w3.org/2000/svg");
  if (tree.root().attribute("xmlns:xlink").empty())
    set_attribute(tree.root(), "xmlns:xlink", "http://www.w3.org/1999/xlink");
  guest.weight = weight_ - before;
  return guest;
}

void SvgInliner::inline_element(pugi::xml_node element, const Origin& origin) {
  constexpr std::array<std::string_view, 12> may_hold_css{"style",      "fill",       "stroke", "filter",
                                                          "mask",       "clip-path",  "marker", "marker-start",
                                                          "marker-mid", "marker-end", "color",  "stop-color"};
  constexpr std::array<std::string_view, 7> may_link{"use",      "pattern", "linearGradient", "radialGradient",
                                                     "textPath", "tref",    "filter"};
  const std::string name(local_name(element.name()));
  if (name == "include" && !element.attribute("href").empty())
    throw bad_input("the SVG includes another file with XInclude, which is not read");
  if (name == "filter") origin.host->markup.has_filter = true;
  if (name == "text" || name == "tspan" || name == "a") text_.characters += trimmed(text_within(element));
  if (text_.characters.size() > limits::text_bytes)
    throw bad_input("the SVG has more text than the limit of {} bytes", limits::text_bytes);
  if (name == "style") {
    const std::string css = inlined_css(text_within(element), origin);
    element.remove_children();
    element.text() = css.c_str();
  }
  pugi::xml_attribute link;
  for (pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view key = attribute.name();
    if (key == "id" && !origin.prefix.empty()) attribute = (origin.prefix + attribute.value()).c_str();
    if (key == "font-size") check_svg_font_size(attribute.value());
    if (key == "font-family") note_families(attribute.value());
    if (key == "href" || (link.empty() && local_name(key) == "href")) link = attribute;
    if (std::ranges::count(may_hold_css, key) > 0) attribute = inlined_css(attribute.value(), origin).c_str();
  }
  bridge_gaps(element, warnings_);
  const std::string url(trimmed(link.value()));
  if (url.empty()) return;
  if ((name == "image" || name == "feImage") && !url.starts_with('#')) {
    inside(url, [&] { inline_picture(element, link, origin); });
  } else if (name == "feImage" || std::ranges::count(may_link, name) > 0) {
    link = inlined_link(url, origin).c_str();
  }
}

void SvgInliner::inline_picture(pugi::xml_node element, pugi::xml_attribute link, const Origin& origin) {
  const auto& [hole, size] = picture_of(fetch(trimmed(link.value()), origin));
  link = hole.c_str();
  if (local_name(element.name()) != "image") return;
  const double width = element.attribute("width").as_double();
  const double height = element.attribute("height").as_double();
  const auto is_auto = [&](const char* key) {
    return std::string_view(element.attribute(key).as_string("auto")) == "auto";
  };
  const double scale = !is_auto("width") ? width / size.x : !is_auto("height") ? height / size.y : 1;
  if (is_auto("width")) set_attribute(element, "width", fmt::format("{}", size.x * scale));
  if (is_auto("height")) set_attribute(element, "height", fmt::format("{}", size.y * scale));
}

const std::pair<std::string, Vec2>& SvgInliner::picture_of(const Fetched& file) {
  // An SVG in an SVG costs a surface and a PNG.
  constexpr std::int64_t weight_of_a_picture = 1'000;
  Host& host = *file.origin.host;
  const Digest key = guest_key(*file.bytes, file.origin.folder);
  if (const auto known = host.pictures.find(key); known != host.pictures.end()) return known->second;
  Vec2 size;
  if (is_svg(*file.bytes)) {
    add_weight(weight_of_a_picture);
    SvgMarkup inner = whole_picture(*file.bytes, file.origin);
    size = inner.size;
    host.markup.holes.push_back(hole_for_svg(std::move(inner)));
  } else {
    const PictureInfo info = read_header(*file.bytes, key).info;
    for (const std::string& warning : info.warnings) warn_once(warnings_, "in a picture that it shows: " + warning);
    size = info.size.vec();
    host.markup.holes.push_back(hole_for_bitmap(file.bytes));
  }
  return host.pictures[key] = {fmt::format("{}{}.", host.markup.hole_word, host.markup.holes.size() - 1), size};
}

std::string SvgInliner::inlined_link(std::string_view url, const Origin& origin) {
  if (url.empty() || url.starts_with('#')) return fmt::format("#{}{}", origin.prefix, url.substr(url.empty() ? 0 : 1));
  return inside(url, [&] {
    const std::size_t hash = std::min(url.rfind('#'), url.size());
    Fetched file = fetch(url.substr(0, hash), origin);
    if (!is_svg(*file.bytes)) return picture_of(file).first;
    if (hash == url.size()) throw bad_input("it names no element of that file; add `#` and an id");
    Host& host = *origin.host;
    const auto known = host.guests.find(guest_key(*file.bytes, file.origin.folder));
    const Guest* guest = known != host.guests.end() ? &known->second : nullptr;
    if (guest == nullptr) {
      const SvgTree tree(*file.bytes);
      file.origin.prefix = fmt::format("guest{}-", host.guests.size());
      guest = &take_in(tree, *file.bytes, file.origin);
      host.guests_text += printed(tree.root());
    } else {
      // An icon is a small part of its sheet.
      add_weight(guest->weight / std::ssize(guest->ids) + 1);
    }
    const std::string id = percent_decoded(url.substr(hash + 1));
    if (!guest->ids.contains(id)) throw bad_input("that file has no element with the id {}", in_quotes(id));
    return fmt::format("#{}{}", guest->prefix, id);
  });
}

std::string SvgInliner::inlined_css(std::string_view css, const Origin& origin) {
  const auto url = [&](std::string_view target) { return fmt::format("\"{}\"", inlined_link(target, origin)); };
  const auto import = [&](std::string_view target) {
    return inside(target, [&] {
      const Fetched file = fetch(target, origin);
      // Each import costs time, however little it holds.
      bytes_ += file.bytes->size() + 4096;
      if (bytes_ > limits::svg_bytes)
        throw bad_input("the SVG's style sheets come to more than the limit of {} bytes", limits::svg_bytes);
      return inlined_css(decode_text(*file.bytes), file.origin);
    });
  };
  const auto font_face = [&](const css::FontFace& face) {
    const auto usable = std::ranges::find_if(face.sources, [](const std::string& source) {
      const std::string name = lower_case(source.substr(0, source.find_first_of("?#,")));
      return !name.ends_with(".eot") && !name.ends_with(".svg");
    });
    if (usable == face.sources.end()) return;
    text_.faces.push_back(
        {{face.family, face.weight, face.is_italic}, inside(*usable, [&] { return fetch(*usable, origin).bytes; })});
  };
  if (css.find_first_of("(@:") == std::string_view::npos) return std::string(css);
  std::string plain = css::rewritten(css::without_comments(css), {url, import, font_face});
  for (const std::string& value : css::font_family_values(plain)) note_families(value);
  check_svg_font_size(css::value_of(plain, "font-size"));
  return with_gaps_bridged(plain, warnings_);
}

void SvgInliner::note_families(std::string_view value) {
  constexpr std::size_t max_lists = 256;
  std::vector<std::string> families = css::families_in(value);
  if (text_.families.size() < max_lists && std::ranges::count(text_.families, families) == 0)
    text_.families.push_back(std::move(families));
}

}  // namespace offstage::image
