#include "assets/fonts/bmfont.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "assets/fonts/bmfont_charset.hpp"
#include "assets/fonts/bmfont_records.hpp"
#include "assets/pictures/lazy_picture.hpp"
#include "assets/pictures/picture.hpp"
#include "base/error.hpp"
#include "base/io/files.hpp"
#include "base/io/paths.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/xml_root.hpp"
#include "spec/plist.hpp"
#include "text/font/bitmap_font.hpp"

namespace offstage::assets {
namespace {

using BmChannel = std::uint8_t image::Rgba8::*;

/// A page, or one channel of a page that packs different letters into each.
struct BmSheet {
  int page = 0;
  int channel = 0;  ///< As `chnl` numbers it, or 0 for all.
  struct Reach {
    char32_t id = 0;  ///< As the file numbers it.
    PixelRect region;
  };
  /// The letters that reach furthest right and down: if they lie inside the page, all do.
  Reach rightmost;
  Reach lowest;
};

struct BmFont {
  text::BitmapMetrics metrics;
  std::map<int, std::string> pages;
  std::vector<BmSheet> sheets;
  bool is_packed = false;
  bool promises_alpha = false;           ///< Then a page that is opaque and grey holds nothing but that alpha.
  std::optional<text::FieldKind> field;  ///< As the file states it.
  /// Some files do not say that they hold distances. Of a font that may, some letters of its first sheet.
  std::vector<PixelRect> samples;
  std::vector<std::string> warnings;

  mutable std::mutex mutex;  ///< Guards what follows.
  mutable std::optional<Digest> sheets_seen;
  mutable std::shared_ptr<text::FieldLetters> field_letters;  ///< Of those sheets. Null if they hold no distances.
};

/// Pixels along a side of a distance field's letter, which takes time to trace.
constexpr int max_field_letter = 1'024;

/// Tools miscount, so a count matters only if the file ends among the records that it counts.
class BmTally {
 public:
  void add(const BmRecord& record) {
    if (record.tag == "chars" || record.tag == "kernings") {
      tag_ = record.tag.substr(0, record.tag.size() - 1);
      promised_ = record.has("count") ? spec::loose_number(record.text("count")).value_or(0) : 0;
      seen_ = 0;
    } else if (record.tag == tag_) {
      ++seen_;
    }
    if (record.tag.empty()) return;
    ends_in_a_line_ = record.lacks_line_end && record.fields.size() < fields_;
    fields_ = record.fields.size();
  }

  /// Empty if nothing is lacking. Bad input if the last line is a part of one.
  std::string doubt() const {
    if (seen_ >= promised_) return {};
    const std::string shortfall = fmt::format("it ends at {} {} of {}", in_quotes(tag_), seen_, promised_);
    if (ends_in_a_line_) throw bad_input("the font file is cut off: {}", shortfall);
    return "the font file may be cut off: " + shortfall;
  }

 private:
  std::string tag_;
  double promised_ = 0;
  double seen_ = 0;
  std::size_t fields_ = 0;
  bool ends_in_a_line_ = false;
};

/// Null unless `chnl` names just one.
BmChannel bm_channel(int chnl) {
  if (chnl == 1) return &image::Rgba8::blue;
  if (chnl == 2) return &image::Rgba8::green;
  if (chnl == 4) return &image::Rgba8::red;
  return chnl == 8 ? &image::Rgba8::alpha : nullptr;
}

class BmFontBuilder {
 public:
  explicit BmFontBuilder(BmFont& font) : font_(font) {}

  void add(const BmRecord& record) {
    tally_.add(record);
    if (record.tag == "info") {
      add_info(record);
    } else if (record.tag == "distanceField") {
      add_field(record);
    } else if (record.tag == "common") {
      add_common(record);
    } else if (record.tag == "page") {
      font_.pages[record.number("id", 0)] = record.text("file");
    } else if (record.tag == "char") {
      add_letter(record);
    } else if (record.tag == "kerning") {
      metrics().kerning[{record.number("first"), record.number("second")}] = record.exact_number("amount");
    }
  }

  void finish() {
    if (metrics().line_height == 0) throw bad_input(R"(not a BMFont file: it has no "common" with a "lineHeight")");
    if (metrics().letters.empty()) throw bad_input("the font has no characters; the file may be cut off");
    if (metrics().size == 0) metrics().size = metrics().line_height;
    if (std::string doubt = tally_.doubt(); !doubt.empty()) font_.warnings.push_back(std::move(doubt));
    for (const auto& [character, source] : sources_) {
      text::BitmapMetrics::Letter& letter = metrics().letters.at(character);
      if (letter.region.size().empty()) continue;
      const bool has_channel = font_.is_packed && bm_channel(source.chnl) != nullptr;
      letter.sheet = put_on_sheet(character, source.page, has_channel ? source.chnl : 0);
      note_field_letter(character, letter);
    }
    if (!font_.field) round_to_pixels();
    for (const BmSheet& sheet : font_.sheets) {
      if (font_.pages.contains(sheet.page)) continue;
      throw bad_input("U+{:04X} is on page {}, which the font does not list", std::uint32_t{sheet.lowest.id},
                      sheet.page);
    }
    if (!renumber_as_unicode(metrics(), charset_)) {
      font_.warnings.push_back(
          fmt::format(R"(its "charset", {}, is unknown, so its numbers are taken for Unicode's)", in_quotes(charset_)));
    }
    text::add_composed_names(metrics());
  }

 private:
  text::BitmapMetrics& metrics() { return font_.metrics; }

  void add_info(const BmRecord& record) {
    const auto is_set = [&](std::string_view key) {
      return record.has(key) && (record.text(key) == "1" || lower_case(record.text(key)) == "true");
    };
    // A negative size is one that was matched to the letters' height.
    metrics().size = std::abs(record.number("size", 0));
    if (record.has("face")) metrics().family = record.text("face");
    const int weight = is_set("bold") ? 700 : 400;
    metrics().design = {weight, weight, is_set("italic")};
    is_padded_ = record.has("padding") &&
                 spec::loose_number(record.text("padding").substr(0, record.text("padding").find(','))) >= 2;
    if (record.has("charset") && !is_set("unicode")) charset_ = record.text("charset");
  }

  void add_field(const BmRecord& record) {
    const std::string type = lower_case(record.text("fieldType"));
    states_field_ = true;
    if (type == "msdf" || type == "mtsdf") {
      font_.field = text::FieldKind::multi;
    } else if (type == "sdf" || type == "psdf") {
      font_.field = text::FieldKind::single;
    } else if (type != "none") {
      throw bad_input(R"("fieldType" is "sdf", "psdf", "msdf", "mtsdf" or "none", not {})", in_quotes(type));
    }
  }

  void note_field_letter(char32_t character, const text::BitmapMetrics::Letter& letter) {
    constexpr std::size_t enough_samples = 48;
    if (const auto [width, height] = letter.region.size(); std::max(width, height) > max_field_letter) {
      if (font_.field) {
        throw bad_input("U+{:04X} is {} x {}, over the limit of {} for a side in a distance field",
                        std::uint32_t{character}, width, height, max_field_letter);
      }
      is_padded_ = false;
      font_.samples.clear();
    }
    if (is_padded_ && !states_field_ && letter.sheet == 0 && font_.samples.size() < enough_samples)
      font_.samples.push_back(letter.region);
  }

  void round_to_pixels() {
    for (auto& [character, letter] : metrics().letters) {
      letter.offset = {std::round(letter.offset.x), std::round(letter.offset.y)};
      letter.advance = std::round(letter.advance);
    }
    for (auto& [pair, amount] : metrics().kerning) amount = std::round(amount);
  }

  void add_common(const BmRecord& record) {
    const int height = metrics().line_height = record.number("lineHeight");
    if (height <= 0) throw bad_input(R"("lineHeight" must be above 0, not {})", height);
    metrics().baseline = std::clamp(record.number("base", height), 0, height);
    font_.is_packed = record.number("packed", 0) != 0;
    // 3 and 4 mean that the channel is all zeros or all ones.
    font_.promises_alpha = record.number("alphaChnl", 4) < 3;
  }

  void add_letter(const BmRecord& record) {
    // -1 is the tool's picture for a missing character.
    const int id = record.number("id");
    if (id < 0) return;
    const auto character = static_cast<char32_t>(id);
    const PixelRect region{record.number("x", 0), record.number("y", 0), record.number("width"),
                           record.number("height")};
    const Vec2 offset{record.exact_number("xoffset", 0), record.exact_number("yoffset", 0)};
    if (region.width != 0 && region.height != 0 && std::min({region.x, region.y, region.width, region.height}) < 0) {
      throw bad_input("U+{:04X} has a negative place or size", id);
    }
    // Of a character that is repeated, the last counts, as in the engine.
    metrics().letters[character] = {0, region, offset, record.exact_number("xadvance")};
    sources_[character] = {record.number("page", 0), record.number("chnl", 0)};
  }

  std::size_t put_on_sheet(char32_t character, int page, int channel) {
    const auto [place, is_new] = sheet_numbers_.try_emplace({page, channel}, font_.sheets.size());
    const BmSheet::Reach reach{character, metrics().letters.at(character).region};
    if (is_new) font_.sheets.push_back({page, channel, reach, reach});
    BmSheet& sheet = font_.sheets[place->second];
    if (reach.region.right() > sheet.rightmost.region.right()) sheet.rightmost = reach;
    if (reach.region.bottom() > sheet.lowest.region.bottom()) sheet.lowest = reach;
    return place->second;
  }

  struct Source {
    int page;
    int chnl;
  };

  BmFont& font_;
  bool states_field_ = false;
  bool is_padded_ = false;
  BmTally tally_;
  std::string charset_;
  std::map<char32_t, Source> sources_;
  std::map<std::pair<int, int>, std::size_t> sheet_numbers_;
};

Library::Decoded read_bmfont(ByteView file, const std::filesystem::path& path) {
  constexpr std::size_t entry_bytes = 80;
  const auto font = std::make_shared<BmFont>();
  BmFontBuilder builder(*font);
  read_bm_records(file, path.string(), [&](const BmRecord& record) { builder.add(record); });
  builder.finish();
  if (font->metrics.family.empty()) font->metrics.family = path.stem().string();
  return {font, entry_bytes * (font->metrics.letters.size() + font->metrics.kerning.size())};
}

/// White, with one channel of a page for its alpha. With no channel named, only an opaque grey page is read so.
image::Bitmap white_ink(const image::Pixels& page, int chnl) {
  const std::span<const image::Rgba8> pixels = page.bitmap.pixels();
  const auto is_grey = [](image::Rgba8 pixel) { return pixel.red == pixel.green && pixel.green == pixel.blue; };
  const bool is_ink = chnl != 0 || (page.opaque && std::ranges::all_of(pixels, is_grey));
  image::Bitmap ink(page.bitmap.size());
  std::ranges::transform(pixels, ink.pixels().begin(),
                         [&, channel = bm_channel(std::max(chnl, 1))](image::Rgba8 pixel) {
                           const std::uint8_t level = pixel.*channel;
                           return is_ink ? image::Rgba8{level, level, level, level} : pixel;
                         });
  return ink;
}

Loaded<image::Picture> load_bm_sheet(Library& library, const std::filesystem::path& path, const BmFont& font,
                                     int channel) {
  // Alpha is other letters in a packed page, and another distance in a field, so colours must not be multiplied by it.
  const bool is_data = channel != 0 || font.field.has_value();
  Loaded<image::Picture> page = load_picture(library, path, is_data ? std::optional(true) : std::nullopt);
  if (channel == 0 && (font.field || !font.promises_alpha)) return page;
  const auto ink = [channel](const image::Pixels& pixels) { return white_ink(pixels, channel); };
  return {derived_picture(page.content, fmt::format("ink {}", channel), ink, library.pixels()), page.file};
}

void check_bm_sheet(const BmFont& font, const BmSheet& sheet, PixelSize size) {
  for (const auto& [character, region] : {sheet.rightmost, sheet.lowest}) {
    const auto [x, y, width, height] = region;
    if (x + width <= size.width && y + height <= size.height) continue;
    throw bad_input("U+{:04X}, {} x {} at {}, {}, lies outside its page {}, which is {} x {}", std::uint32_t{character},
                    width, height, x, y, in_quotes(font.pages.at(sheet.page)), size.width, size.height);
  }
}

/// Null unless the sheets hold distances. `digest` stands for them.
std::shared_ptr<text::FieldLetters> field_letters_of(const BmFont& font, const text::Sheets& sheets,
                                                     const Digest& digest) {
  const std::lock_guard lock(font.mutex);
  if (font.sheets_seen == digest) return font.field_letters;
  std::optional<text::FieldKind> kind = font.field;
  if (!font.samples.empty() && text::holds_distances(sheets.front()->pixels()->bitmap, font.samples))
    kind = text::FieldKind::single;
  font.field_letters = kind ? std::make_shared<text::FieldLetters>(*kind) : nullptr;
  font.sheets_seen = digest;
  return font.field_letters;
}

}  // namespace

bool starts_as_bmfont(ByteView head) {
  const std::string_view text = as_text(head);
  const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  if (text.starts_with("BMF")) return head.size() > 4 && head[3] <= 3 && head[4] <= 5;
  if (trimmed(text).starts_with('{')) return has(R"("xadvance")");
  return has("lineHeight=") && (trimmed(text).starts_with("info ") || xml_root_name(head) == "font");
}

bool is_bmfont(const Library& library, const std::filesystem::path& path) {
  const std::string ending = ending_of(path);
  if (ending == ".fnt" || ending == ".xml" || ending == ".json") return true;
  return library.root().holds(path) && starts_as_bmfont(read_head(path));
}

LoadedBmFont load_bmfont(Library& library, const std::filesystem::path& path) {
  const Loaded<BmFont> loaded = library.load<BmFont>(
      path, "bmfont", [&](ByteView file, const Digest& /*digest*/) { return read_bmfont(file, path); });
  const BmFont& font = *loaded.content;
  std::vector files{loaded.file};
  std::vector<std::string> warnings = font.warnings;
  text::Sheets sheets;
  Hasher hasher;
  hasher.add(loaded.file.digest);
  try {
    for (const BmSheet& sheet : font.sheets) {
      const std::string& name = font.pages.at(sheet.page);
      const std::optional<std::filesystem::path> found = find_named_picture(library, path, name);
      if (!found) throw bad_input("the font's page {} is missing{}", in_quotes(name), named_picture_hint(path, name));
      Loaded<image::Picture> page = load_bm_sheet(library, *found, font, sheet.channel);
      check_bm_sheet(font, sheet, page.content->size);
      for (const std::string& flaw : page.content->warnings) {
        std::string warning = fmt::format("in its page {}: {}", in_quotes(name), flaw);
        // A packed page is a sheet for each channel.
        if (std::ranges::count(warnings, warning) == 0) warnings.push_back(std::move(warning));
      }
      hasher.add(page.content->digest);
      sheets.push_back(std::move(page.content));
      if (const Loaded<Bytes> alpha = load_alpha_file(library, page.file.path); alpha.content)
        files.push_back(alpha.file);
      files.push_back(std::move(page.file));
    }
  } catch (const Error& error) {
    throw error.at({.file = path.string()});
  }
  const Digest digest = hasher.digest();
  std::shared_ptr<text::FieldLetters> field = field_letters_of(font, sheets, digest);
  return {text::bitmap_font({loaded.content, &font.metrics}, std::move(sheets), digest, std::move(field)),
          std::move(files), std::move(warnings)};
}

}  // namespace offstage::assets
