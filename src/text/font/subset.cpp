#include "text/font/subset.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/system/memory.hpp"
#include "text/font/font_file.hpp"
#include "text/font/font_style.hpp"
#include "text/font/harfbuzz.hpp"
#include "text/font/web_font.hpp"

namespace offstage::text {
namespace {

/// At least some tables of a file, which must outlive it.
class SomeTables {
 public:
  SomeTables(ByteView file, std::span<const std::string_view> tags) {
    if (is_web_font(file)) {
      inflated_ = some_tables_of(file, tags);
      file = inflated_;
    } else {
      check_plain_font(file);
    }
    require_spare_memory();
    const Blob blob(hb_.hb_blob_create(as_text(file).begin(), static_cast<unsigned>(file.size()),
                                       HB_MEMORY_MODE_READONLY, nullptr, nullptr));
    face_.reset(hb_.hb_face_create(blob.get(), 0));
  }

  hb_face_t* face() const { return face_.get(); }

 private:
  const HarfBuzz& hb_ = harfbuzz();
  Bytes inflated_;
  Owned<hb_face_t> face_{nullptr, hb_.hb_face_destroy};
};

std::u32string characters_listed_in(hb_face_t* face) {
  constexpr unsigned any_glyph = 0x10000;
  const HarfBuzz& hb = harfbuzz();
  const Owned<hb_set_t> set(hb.hb_set_create(), hb.hb_set_destroy);
  // The table that counts them comes after the glyphs.
  hb.hb_face_set_glyph_count(face, any_glyph);
  hb.hb_face_collect_unicodes(face, set.get());
  std::u32string characters;
  for (hb_codepoint_t each = HB_SET_VALUE_INVALID; hb.hb_set_next(set.get(), &each) != 0;)
    characters += static_cast<char32_t>(each);
  characters.shrink_to_fit();
  return characters;
}

std::optional<Digest> likeness_of(ByteView web_font, hb_face_t* face) {
  const Blob table = Blob::of_table(face, HB_TAG('O', 'S', '/', '2'));
  const std::string_view os2 = as_text(table.bytes());
  if (os2.size() < 78) return std::nullopt;
  // Its style, its maker and its lines, without the fields that follow from which characters it has.
  Hasher likeness;
  likeness.add(os2.substr(4, 38)).add(os2.substr(58, 6)).add(os2.substr(68, 10));
  return likeness.add(table_length_in(web_font, "name")).add(table_length_in(web_font, "fvar")).digest();
}

}  // namespace

bool is_font_collection(ByteView file) { return as_text(file).substr(is_web_font(file) ? 4 : 0).starts_with("ttcf"); }

FontGlance glance_at_font(ByteView file) {
  const SomeTables tables(file, std::to_array<std::string_view>({"OS/2", "cmap"}));
  return {characters_listed_in(tables.face()), is_web_font(file) ? likeness_of(file, tables.face()) : std::nullopt};
}

Font::Traits read_traits_alone(ByteView file) {
  return read_font_traits(
      SomeTables(file, std::to_array<std::string_view>({"OS/2", "STAT", "fvar", "head", "name"})).face());
}

Subset::Subset(FontGlance glance, Traits traits, const Digest& digest, Opener open)
    : glance_(std::move(glance)), traits_(std::move(traits)), digest_(digest), open_(std::move(open)) {}

std::shared_ptr<const Face> Subset::face(const Look& look) const {
  const std::lock_guard lock(mutex_);
  if (!opened_) opened_ = open_();
  return opened_->face(look);
}

bool Subset::lists(char32_t character) const { return std::ranges::binary_search(glance_.characters, character); }

}  // namespace offstage::text
