#include "text/font_file.hpp"

#include <algorithm>
#include <mutex>
#include <new>
#include <unordered_map>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/memory.hpp"
#include "text/dejavu.hpp"
#include "text/font_style.hpp"
#include "text/harfbuzz.hpp"
#include "text/open_type_face.hpp"

namespace offstage::text {
namespace {

std::size_t big_endian(ByteView file, std::size_t at, std::size_t bytes) {
  if (at + bytes > file.size()) throw bad_input("the font is cut off");
  std::size_t number = 0;
  for (const std::uint8_t byte : file.subspan(at, bytes)) number = number << 8U | byte;
  return number;
}

/// HarfBuzz takes what is missing or unknown for empty, and would draw nothing.
void check_tables(ByteView file, std::size_t directory) {
  constexpr std::size_t header_bytes = 12;
  constexpr std::size_t entry_bytes = 16;
  std::unordered_map<std::string_view, std::size_t> starts;
  for (std::size_t i = 0, count = big_endian(file, directory + 4, 2); i < count; ++i) {
    const std::size_t entry = directory + header_bytes + i * entry_bytes;
    const std::size_t start = big_endian(file, entry + 8, 4);
    if (start + big_endian(file, entry + 12, 4) > file.size()) throw bad_input("the font is cut off");
    starts[as_text(file.subspan(entry, 4))] = start;
  }
  for (const std::string_view table : {"cmap", "head", "hhea", "hmtx", "maxp"}) {
    if (!starts.contains(table)) throw bad_input("the font is damaged: it has no {} table", table);
  }
  if (starts.contains("CBDT") || starts.contains("sbix")) return;
  if (starts.contains("COLR") && big_endian(file, starts["COLR"] + 2, 2) == 0) {
    throw bad_input("the font's colours are COLR version 1, which cannot be drawn; use its bitmap or COLR 0 edition");
  }
  if (!starts.contains("glyf") && !starts.contains("CFF ") && !starts.contains("CFF2")) {
    throw bad_input("the font has neither outlines nor colour pictures");
  }
}

void check_file(ByteView file) {
  const std::string_view tag = as_text(file).substr(0, 4);
  if (tag == "wOFF" || tag == "wOF2") throw bad_input("it is a web font (WOFF); use its .ttf or .otf file");
  if (tag == "OTTO" || tag == "true" || tag == std::string_view("\0\1\0\0", 4)) return check_tables(file, 0);
  if (tag != "ttcf") throw bad_input("it is not a TrueType or OpenType font");
  const std::size_t count = big_endian(file, 8, 4);
  if (count > limits::fonts_in_file) throw bad_input("{} fonts is over the limit of {}", count, limits::fonts_in_file);
  for (std::size_t i = 0; i < count; ++i) check_tables(file, big_endian(file, 12 + 4 * i, 4));
}

class OpenTypeFont final : public Font {
 public:
  OpenTypeFont(Owned<hb_face_t> tables, const Digest& digest)
      : tables_(std::move(tables)), digest_(digest), traits_(read_font_traits(tables_.get())) {}

  const Traits& traits() const override { return traits_; }

  std::shared_ptr<const Face> face(Look look) const override {
    // An animated weight or size would otherwise keep hundreds.
    constexpr std::size_t max_faces = 16;
    const Design& design = traits_.design;
    const Variation variation{.weight = std::clamp(look.weight, design.lightest, design.heaviest),
                              .optical_size = optical_size_for(look.size),
                              .thickened = look.weight >= 600 && design.heaviest < 600,
                              .slanted = look.italic && !design.italic};
    Hasher hasher;
    hasher.add(digest_).add(variation.weight).add(variation.optical_size);
    const Digest key = hasher.add(variation.thickened).add(variation.slanted).digest();
    const std::lock_guard lock(mutex_);
    if (const auto found = faces_.find(key); found != faces_.end()) return found->second;
    if (faces_.size() == max_faces) faces_.clear();
    return faces_[key] = make_open_type_face(tables_.get(), variation, key);
  }

 private:
  double optical_size_for(double size) const {
    const auto axis = find_axis(tables_.get(), HB_OT_TAG_VAR_AXIS_OPTICAL_SIZE);
    return axis ? std::clamp<double>(size, axis->min_value, axis->max_value) : 0;
  }

  Owned<hb_face_t> tables_;
  Digest digest_;
  Traits traits_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<Digest, std::shared_ptr<const Face>> faces_;
};

void add_fonts(ByteView file, hb_memory_mode_t mode, const Digest& digest, Fonts& fonts) {
  const HarfBuzz& hb = harfbuzz();
  const Owned<hb_blob_t> blob(hb.hb_blob_create(reinterpret_cast<const char*>(file.data()),
                                                static_cast<unsigned>(file.size()), mode, nullptr, nullptr),
                              hb.hb_blob_destroy);
  // HarfBuzz gives an empty object in place of one that it has no memory for.
  if (hb.hb_blob_get_data(blob.get(), nullptr) == nullptr) throw std::bad_alloc();
  require_spare_memory();
  for (unsigned i = 0, count = hb.hb_face_count(blob.get()); i < count; ++i) {
    fonts.push_back(std::make_shared<const OpenTypeFont>(
        Owned<hb_face_t>(hb.hb_face_create(blob.get(), i), hb.hb_face_destroy), Hasher().add(digest).add(i).digest()));
  }
}

}  // namespace

Fonts read_fonts(ByteView file, const Digest& digest) {
  check_file(file);
  Fonts fonts;
  add_fonts(file, HB_MEMORY_MODE_DUPLICATE, digest, fonts);
  if (fonts.empty()) throw bad_input("the font is damaged");
  return fonts;
}

Fonts read_built_in_fonts() {
  // The directory holds each table's checksum, so the rest need not be read from disk.
  constexpr std::size_t directory_bytes = 512;
  Fonts fonts;
  for (const std::string_view file : {dejavu::DejaVuSans_ttf, dejavu::DejaVuSans_Bold_ttf,
                                      dejavu::DejaVuSans_Oblique_ttf, dejavu::DejaVuSans_BoldOblique_ttf}) {
    add_fonts(as_bytes(file), HB_MEMORY_MODE_READONLY, Digest::of(as_bytes(file.substr(0, directory_bytes))), fonts);
  }
  return fonts;
}

void try_opening_shaper() noexcept {
  try {
    harfbuzz();
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace offstage::text
