#include "text/font/font_file.hpp"

#include <algorithm>
#include <mutex>
#include <new>
#include <unordered_map>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/system/memory.hpp"
#include "image/codec/reading.hpp"
#include "text/dejavu.hpp"
#include "text/font/font_style.hpp"
#include "text/font/harfbuzz.hpp"
#include "text/font/open_type_face.hpp"
#include "text/font/web_font.hpp"

namespace offstage::text {
namespace {

std::size_t font_number(ByteView file, std::size_t at, std::size_t bytes) {
  if (at + bytes > file.size()) throw bad_input("the font is cut off");
  return image::big_endian(file.subspan(at, bytes));
}

using TableStarts = std::unordered_map<std::string_view, std::size_t>;

TableStarts table_starts(ByteView file, std::size_t directory) {
  constexpr std::size_t header_bytes = 12;
  constexpr std::size_t entry_bytes = 16;
  TableStarts starts;
  for (std::size_t i = 0, count = font_number(file, directory + 4, 2); i < count; ++i) {
    const std::size_t entry = directory + header_bytes + i * entry_bytes;
    const std::size_t start = font_number(file, entry + 8, 4);
    if (start + font_number(file, entry + 12, 4) > file.size()) throw bad_input("the font is cut off");
    starts[as_text(file.subspan(entry, 4))] = start;
  }
  for (const std::string_view table : {"cmap", "head", "hhea", "hmtx", "maxp"}) {
    if (!starts.contains(table)) throw bad_input("the font is damaged: it has no {} table", table);
  }
  return starts;
}

bool has_picture_table(const TableStarts& starts) {
  return starts.contains("CBDT") || starts.contains("sbix") || starts.contains("SVG ");
}

bool has_only_colr_1(ByteView file, const TableStarts& starts) {
  return !has_picture_table(starts) && starts.contains("COLR") && font_number(file, starts.at("COLR") + 2, 2) == 0;
}

/// HarfBuzz takes what is missing or unknown for empty, and would draw nothing.
void check_tables(ByteView file, std::size_t directory) {
  const TableStarts starts = table_starts(file, directory);
  if (has_picture_table(starts)) return;
  if (has_only_colr_1(file, starts)) {
    throw bad_input(
        "the font's colours are COLR version 1, which cannot be drawn; use its bitmap, SVG or COLR 0 edition");
  }
  if (!starts.contains("glyf") && !starts.contains("CFF ") && !starts.contains("CFF2")) {
    throw bad_input("the font has neither outlines nor colour pictures");
  }
}

Bytes checked_content_of(ByteView web_font) {
  Bytes plain = plain_font(web_font);
  try {
    check_plain_font(plain);
  } catch (const Error& error) {
    throw bad_input("inside the {} file, {}", as_text(web_font).starts_with("wOF2") ? "WOFF2" : "WOFF", error.what());
  }
  return plain;
}

class OpenTypeFont final : public Font {
 public:
  OpenTypeFont(Owned<hb_face_t> tables, const Digest& digest)
      : tables_(std::move(tables)), digest_(digest), traits_(read_font_traits(tables_.get())) {}

  const Traits& traits() const override { return traits_; }

  std::shared_ptr<const Face> face(const Look& look) const override {
    // An animated weight or size would otherwise keep hundreds.
    constexpr std::size_t max_faces = 16;
    const Design& design = traits_.design;
    Variation variation{.weight = std::clamp(look.weight, design.lightest, design.heaviest),
                        .optical_size = optical_size_for(look.size),
                        .thickened = look.weight >= 600 && design.heaviest < 600,
                        .slanted = look.italic && !design.italic};
    Hasher hasher;
    hasher.add(digest_).add(variation.weight).add(variation.optical_size);
    for (const Setting& axis : look.axes) {
      if (!find_axis(tables_.get(), axis.tag)) continue;
      variation.axes.push_back(axis);
      hasher.add(axis.tag).add(axis.value);
    }
    const Digest key = hasher.add(variation.thickened).add(variation.slanted).digest();
    const std::lock_guard lock(mutex_);
    if (const auto found = faces_.find(key); found != faces_.end()) return found->second;
    if (faces_.size() == max_faces) faces_.clear();
    return faces_[key] = make_open_type_face(tables_.get(), svg_, variation, key);
  }

 private:
  double optical_size_for(double size) const {
    const auto axis = find_axis(tables_.get(), HB_OT_TAG_VAR_AXIS_OPTICAL_SIZE);
    return axis ? std::clamp<double>(size, axis->min_value, axis->max_value) : 0;
  }

  Owned<hb_face_t> tables_;
  std::shared_ptr<const SvgGlyphs> svg_ = std::make_shared<const SvgGlyphs>(tables_.get());
  Digest digest_;
  Traits traits_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<Digest, std::shared_ptr<const Face>> faces_;
};

void add_fonts(ByteView file, hb_memory_mode_t mode, const Digest& digest, Fonts& fonts) {
  const HarfBuzz& hb = harfbuzz();
  const Blob blob(hb.hb_blob_create(as_text(file).begin(), static_cast<unsigned>(file.size()), mode, nullptr, nullptr));
  // HarfBuzz gives an empty object in place of one that it has no memory for.
  if (blob.bytes().empty()) throw std::bad_alloc();
  require_spare_memory();
  for (unsigned i = 0, count = hb.hb_face_count(blob.get()); i < count; ++i) {
    fonts.push_back(std::make_shared<const OpenTypeFont>(
        Owned<hb_face_t>(hb.hb_face_create(blob.get(), i), hb.hb_face_destroy), Hasher().add(digest).add(i).digest()));
  }
}

}  // namespace

void check_plain_font(ByteView file) {
  const std::string_view tag = as_text(file).substr(0, 4);
  if (tag == "OTTO" || tag == "true" || tag == std::string_view("\0\1\0\0", 4)) return check_tables(file, 0);
  if (tag != "ttcf") throw bad_input("it is not a TrueType, OpenType or WOFF font");
  const std::size_t count = font_number(file, 8, 4);
  if (count > limits::fonts_in_file) throw bad_input("{} fonts is over the limit of {}", count, limits::fonts_in_file);
  for (std::size_t i = 0; i < count; ++i) check_tables(file, font_number(file, 12 + 4 * i, 4));
}

bool is_colr_1_font(ByteView file) {
  try {
    const Bytes plain = plain_font(file);
    return has_only_colr_1(plain, table_starts(plain, 0));
  } catch (const Error&) {
    return false;
  }
}

Fonts read_fonts(ByteView file, const Digest& digest) {
  const Bytes inflated = is_web_font(file) ? checked_content_of(file) : Bytes();
  if (inflated.empty()) check_plain_font(file);
  Fonts fonts;
  add_fonts(inflated.empty() ? file : inflated, HB_MEMORY_MODE_DUPLICATE, digest, fonts);
  if (fonts.empty()) throw bad_input("the font is damaged");
  return fonts;
}

std::array<ByteView, 4> built_in_font_files() {
  return {as_bytes(dejavu::DejaVuSans_ttf), as_bytes(dejavu::DejaVuSans_Bold_ttf),
          as_bytes(dejavu::DejaVuSans_Oblique_ttf), as_bytes(dejavu::DejaVuSans_BoldOblique_ttf)};
}

Fonts read_built_in_fonts() {
  // The directory holds each table's checksum, so the rest need not be read from disk.
  constexpr std::size_t directory_bytes = 512;
  Fonts fonts;
  for (const ByteView file : built_in_font_files()) {
    add_fonts(file, HB_MEMORY_MODE_READONLY, Digest::of(file.first(directory_bytes)), fonts);
  }
  return fonts;
}

}  // namespace offstage::text
