// The text of libGDX and Spine: names, each followed by lines of `key: values`. A blank line comes before a page's
// name.

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "assets/atlas_formats/formats.hpp"
#include "assets/atlas_formats/frame_entry.hpp"
#include "assets/atlas_formats/listing.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::assets {
namespace {

/// Only these are read. The old dialect has `xy`, `size`, `offset` and `orig`, and the new one `bounds` and `offsets`.
constexpr std::array<std::string_view, 13> gdx_keys{"xy",    "size",  "offset", "orig",   "bounds", "offsets", "rotate",
                                                    "index", "split", "format", "filter", "repeat", "pma"};

/// A line that is not blank.
struct GdxLine {
  std::string_view text;  ///< Trimmed. Empty at the end of the file.
  spec::Offset place = 0;
  bool is_indented = false;
  bool follows_blank = false;

  /// That of a Windows drive does not count.
  bool has_colon() const {
    return text.find(':') != std::string_view::npos && text.find(":\\") != 1 && text.find(":/") != 1;
  }
  std::string_view key() const { return has_colon() ? trimmed(text.substr(0, text.find(':'))) : ""; }
  std::string_view value() const { return trimmed(text.substr(text.find(':') + 1)); }
  std::size_t key_number() const { return std::ranges::find(gdx_keys, key()) - gdx_keys.begin(); }
};

/// A page or a region.
struct GdxBlock {
  GdxLine name;
  std::array<GdxLine, gdx_keys.size()> fields{};

  /// Null if it is absent.
  const GdxLine* find(std::string_view key) const {
    const GdxLine& line = fields.at(std::ranges::find(gdx_keys, key) - gdx_keys.begin());
    return line.text.empty() ? nullptr : &line;
  }
  bool has(std::string_view key) const { return find(key) != nullptr; }
  bool has_place() const { return has("xy") || has("bounds"); }
};

class GdxBlocks {
 public:
  explicit GdxBlocks(std::string_view text) : text_(text) {
    advance();
    advance();
    // Keys may come before the first page.
    while (line_.has_colon() && !is_name()) advance();
    line_.follows_blank = true;
  }

  std::optional<GdxBlock> next() {
    if (line_.text.empty()) return std::nullopt;
    GdxBlock block{line_};
    for (advance(); !is_name(); advance()) {
      if (line_.key_number() < gdx_keys.size()) block.fields.at(line_.key_number()) = line_;
    }
    return block;
  }

 private:
  /// A name may have a colon where keys are indented.
  bool is_name() const {
    return !line_.has_colon() ||
           (!line_.is_indented && after_.is_indented && after_.has_colon() && line_.key_number() == gdx_keys.size());
  }

  void advance() {
    line_ = std::exchange(after_, {});
    while (at_ < text_.size() && after_.text.empty()) {
      const std::size_t end = std::min(text_.find_first_of("\r\n", at_), text_.size());
      const std::string_view whole = text_.substr(at_, end - at_);
      after_.text = trimmed(whole);
      after_.follows_blank = after_.follows_blank || after_.text.empty();
      const std::size_t indent = after_.text.empty() ? 0 : whole.find(after_.text.front());
      after_.is_indented = indent > 0;
      after_.place = static_cast<spec::Offset>(at_ + indent);
      at_ = end + (text_.substr(end).starts_with("\r\n") ? 2 : 1);
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
  GdxLine line_;
  GdxLine after_;
};

class GdxRegion {
 public:
  GdxRegion(spec::Reader& reader, const GdxBlock& block) : reader_(reader), block_(block) {}

  std::optional<AtlasFrame> read() {
    const std::size_t failures = reader_.failures();
    if (!block_.has("bounds") && !(block_.has("xy") && block_.has("size"))) {
      reader_.fail_at(block_.name.place,
                      fmt::format(R"(the region {} needs "bounds", or "xy" and "size")", in_quotes(block_.name.text)));
    }
    const auto [origin, size] = pairs("bounds", "xy", "size");
    const auto [offset, original] = pairs("offsets", "offset", "orig");
    const Vec2 whole = original == Vec2{} ? size : original;
    const PackedFrame packed{Rect::of(origin, size), whole, {offset.x, whole.y - size.y - offset.y}, turn()};
    const double index = block_.has("index") ? numbers<1>("index")[0] : -1;
    const auto [left, right, top, bottom] = numbers<4>("split");
    if (reader_.failures() != failures) return std::nullopt;

    std::optional<AtlasFrame> frame = checked_frame(reader_, block_.name.place, packed);
    if (!frame) return std::nullopt;
    frame->name =
        index < 0 ? std::string(block_.name.text) : fmt::format("{}_{}", block_.name.text, std::lround(index));
    if (block_.has("split")) {
      const Rect inside = frame->trimmed.rect();
      frame->slice = std::array{inside.left + left, inside.top + top, frame->size.width - inside.right + right,
                                frame->size.height - inside.bottom + bottom};
      for (double& margin : *frame->slice) margin = std::max(margin, 0.0);
    }
    return frame;
  }

 private:
  /// Zeros if the key is absent, or fails.
  template <std::size_t count>
  std::array<double, count> numbers(std::string_view key) {
    std::array<double, count> found{};
    const GdxLine* line = block_.find(key);
    if (line == nullptr) return found;
    std::string_view rest = line->value();
    if (std::cmp_not_equal(std::ranges::count(rest, ',') + 1, count)) {
      reader_.fail_at(line->place, fmt::format("expected {} in {}, not {}", counted(count, "number"), in_quotes(key),
                                               in_quotes(rest)));
      return found;
    }
    for (double& number : found) {
      number = atlas_number(reader_, line->place, key, rest.substr(0, rest.find(',')));
      rest.remove_prefix(rest.find(',') + 1);
    }
    return found;
  }

  /// From the new dialect's key, or else from the old one's two.
  std::array<Vec2, 2> pairs(std::string_view both, std::string_view first, std::string_view second) {
    if (block_.has(both)) {
      const std::array<double, 4> all = numbers<4>(both);
      return {Vec2{all[0], all[1]}, Vec2{all[2], all[3]}};
    }
    const std::array<double, 2> one = numbers<2>(first);
    const std::array<double, 2> other = numbers<2>(second);
    return {Vec2{one[0], one[1]}, Vec2{other[0], other[1]}};
  }

  /// Its degrees are anticlockwise.
  Turn turn() {
    const GdxLine* line = block_.find("rotate");
    const std::string word = line != nullptr ? lower_case(line->value()) : "false";
    if (word == "false" || word == "0") return Turn::none;
    if (word == "true" || word == "90") return Turn::anticlockwise;
    if (word == "180") return Turn::half;
    if (word != "270")
      reader_.fail_at(line->place,
                      fmt::format(R"("rotate" is true, false, 0, 90, 180 or 270, not {})", in_quotes(word)));
    return Turn::clockwise;
  }

  spec::Reader& reader_;
  const GdxBlock& block_;
};

AtlasPage read_gdx_page(spec::Reader& reader, const GdxBlock& block) {
  const GdxLine* pma = block.find("pma");
  if (pma == nullptr) return {std::string(block.name.text)};
  const std::optional<bool> is_premultiplied = loose_truth(pma->value());
  if (!is_premultiplied)
    reader.fail_at(pma->place, fmt::format(R"("pma" is true or false, not {})", in_quotes(pma->value())));
  return {std::string(block.name.text), is_premultiplied.value_or(false)};
}

}  // namespace

bool starts_as_libgdx_atlas(std::string_view text) {
  GdxBlocks blocks(text);
  const std::optional<GdxBlock> page = blocks.next();
  const std::optional<GdxBlock> region = blocks.next();
  return page && page->name.text.find('.') != std::string_view::npos && (page->has("size") || page->has("filter")) &&
         region && region->has_place();
}

AtlasListing read_libgdx_atlas(const spec::Document& document) {
  spec::Reader reader(document);
  AtlasListing listing;
  GdxBlocks blocks(document.text);
  while (const std::optional<GdxBlock> block = blocks.next()) {
    const bool is_page =
        !block->has_place() && !block->has("rotate") && (block->name.follows_blank || block->has("filter"));
    if (is_page) {
      add_page(reader, block->name.place, read_gdx_page(reader, *block), listing);
    } else if (listing.pages.empty()) {
      reader.fail_at(block->name.place, "a libGDX or Spine atlas starts with its picture's name, not with a region");
      reader.give_up();
    } else if (std::optional<AtlasFrame> frame = GdxRegion(reader, *block).read()) {
      add_frame(reader, block->name.place, std::move(*frame), listing);
    }
    // A file of another kind would have an error in every line.
    if (constexpr std::size_t enough = 100; listing.frames.empty() && reader.failures() >= enough) reader.give_up();
  }
  if (listing.frames.empty() && reader.failures() == 0) reader.fail_at(0, "the atlas has no frames");
  reader.finish();
  number_namesakes(listing.frames, Namesake::first);
  return listing;
}

}  // namespace offstage::assets
