#include <pugixml.hpp>
#include <utility>

#include "assets/atlas_formats/formats.hpp"
#include "assets/atlas_formats/frame_entry.hpp"
#include "assets/atlas_formats/listing.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::assets {
namespace {

/// Of the `<` before its name.
spec::Offset starling_place(const pugi::xml_node& element) {
  return static_cast<spec::Offset>(element.offset_debug() - 1);
}

std::optional<AtlasFrame> read_sub_texture(spec::Reader& reader, const pugi::xml_node& element) {
  const std::size_t failures = reader.failures();
  const spec::Offset place = starling_place(element);
  for (const char* key : {"name", "x", "y", "width", "height"}) {
    if (element.attribute(key).empty()) reader.fail_at(place, fmt::format("a SubTexture needs {}", in_quotes(key)));
  }
  const auto number = [&](const char* key) {
    const pugi::xml_attribute written = element.attribute(key);
    return written.empty() ? 0 : atlas_number(reader, place, key, written.value());
  };
  const Vec2 origin{number("x"), number("y")};
  const Vec2 stored{number("width"), number("height")};
  const Rect whole = Rect::of({number("frameX"), number("frameY")}, {number("frameWidth"), number("frameHeight")});
  const std::string_view rotated = element.attribute("rotated").value();
  const std::optional<bool> is_turned = loose_truth(rotated);
  if (!is_turned) reader.fail_at(place, fmt::format(R"("rotated" is true or false, not {})", in_quotes(rotated)));
  if (!is_turned || reader.failures() != failures) return std::nullopt;

  // Unlike other formats, it gives the size that a turned frame has in the sheet.
  const Vec2 size = *is_turned ? Vec2{stored.y, stored.x} : stored;
  return checked_frame(reader, place,
                       {Rect::of(origin, size), whole.empty() ? size : whole.size(),
                        whole.empty() ? Vec2{} : -whole.origin(), *is_turned ? Turn::clockwise : Turn::none});
}

}  // namespace

AtlasListing read_starling_atlas(const spec::Document& document) {
  spec::Reader reader(document);
  pugi::xml_document xml;
  const pugi::xml_parse_result parsed =
      xml.load_buffer(document.text.data(), document.text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!parsed) {
    reader.fail_at(static_cast<spec::Offset>(parsed.offset),
                   "the atlas's XML is cut off or damaged: " + lower_case(parsed.description()));
    reader.give_up();
  }
  const pugi::xml_node root = xml.document_element();
  if (!root.next_sibling("TextureAtlas").empty())
    reader.fail_at(starling_place(root.next_sibling("TextureAtlas")), "a file holds only one TextureAtlas");
  AtlasListing listing{.pages = {{root.attribute("imagePath").value()}}};
  for (const pugi::xml_node& element : root.children("SubTexture")) {
    std::optional<AtlasFrame> frame = read_sub_texture(reader, element);
    if (!frame) continue;
    frame->name = element.attribute("name").value();
    add_frame(reader, starling_place(element), std::move(*frame), listing);
  }
  if (listing.frames.empty() && reader.failures() == 0)
    reader.fail_at(starling_place(root), "the atlas has no frames: Starling's are SubTexture elements");
  reader.finish();
  number_namesakes(listing.frames, Namesake::first);
  return listing;
}

}  // namespace offstage::assets
