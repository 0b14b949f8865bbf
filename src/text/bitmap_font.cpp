#include "text/bitmap_font.hpp"

#include <algorithm>

#include "text/segments.hpp"

namespace offstage::text {
namespace {

/// A glyph's id is its character plus one, as 0 means that it is missing.
class BitmapFace final : public Face {
 public:
  BitmapFace(std::shared_ptr<const BitmapMetrics> metrics, Sheets sheets, const Digest& digest)
      : metrics_(std::move(metrics)),
        sheets_(std::move(sheets)),
        em_(metrics_->size),
        traits_{.digest = digest,
                .ascent = metrics_->baseline / em_,
                .descent = (metrics_->line_height - metrics_->baseline) / em_,
                .own_size = em_} {}

  const Traits& traits() const override { return traits_; }
  bool has(char32_t character) const override { return !spelling_of(character).empty(); }

  std::vector<Glyph> shape(const Run& run) const override {
    std::vector<Glyph> glyphs;
    for (std::size_t i = run.begin; i < run.end; ++i) {
      const bool is_hidden = is_invisible(run.paragraph[i]);
      const std::u32string letters = is_hidden ? U"" : spelling_of(run.paragraph[i]);
      if (letters.empty()) glyphs.push_back({is_hidden ? blank : Glyph::missing, i});
      for (const char32_t letter : letters)
        glyphs.push_back({letter + 1, i, metrics_->letters.at(letter).advance / em_});
    }
    if (run.right_to_left) std::ranges::reverse(glyphs);
    kern(glyphs);
    return glyphs;
  }

  std::shared_ptr<const Artwork> artwork(std::uint32_t glyph) const override {
    auto artwork = std::make_shared<Artwork>();
    const auto found = metrics_->letters.find(glyph - 1);
    if (found == metrics_->letters.end() || found->second.region.size().empty()) return artwork;
    const auto& [sheet, region, offset, advance] = found->second;
    artwork->picture = sheets_.at(sheet);
    artwork->region = region;
    artwork->picture_box =
        Rect::of({offset.x / em_, (offset.y - metrics_->baseline) / em_}, {region.width / em_, region.height / em_});
    return artwork;
  }

 private:
  static constexpr std::uint32_t blank = UINT32_MAX;

  /// The font's letters that show a character. Few fonts have an ellipsis or a no-break space of their own.
  std::u32string spelling_of(char32_t character) const {
    if (metrics_->letters.contains(character)) return {character};
    if (character == U'\u2026' && metrics_->letters.contains('.')) return U"...";
    if (character == U'\u00A0' && metrics_->letters.contains(' ')) return U" ";
    return {};
  }

  void kern(std::vector<Glyph>& glyphs) const {
    Glyph* before = nullptr;
    for (Glyph& glyph : glyphs) {
      if (glyph.id == blank) continue;
      if (before != nullptr) {
        const auto pair = metrics_->kerning.find({before->id - 1, glyph.id - 1});
        if (pair != metrics_->kerning.end()) before->advance += pair->second / em_;
      }
      before = &glyph;
    }
  }

  std::shared_ptr<const BitmapMetrics> metrics_;
  Sheets sheets_;
  double em_;
  Traits traits_;
};

class BitmapFont final : public Font {
 public:
  BitmapFont(const std::string& family, std::shared_ptr<const Face> face)
      : traits_{{family}, {}}, face_(std::move(face)) {}

  const Traits& traits() const override { return traits_; }
  std::shared_ptr<const Face> face(Look /*look*/) const override { return face_; }

 private:
  Traits traits_;
  std::shared_ptr<const Face> face_;
};

}  // namespace

std::shared_ptr<const Font> bitmap_font(std::shared_ptr<const BitmapMetrics> metrics, Sheets sheets,
                                        const Digest& digest) {
  const std::string family = metrics->family;
  return std::make_shared<const BitmapFont>(
      family, std::make_shared<const BitmapFace>(std::move(metrics), std::move(sheets), digest));
}

}  // namespace offstage::text
