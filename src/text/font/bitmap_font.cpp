#include "text/font/bitmap_font.hpp"

#include <algorithm>

#include "geometry/affine.hpp"
#include "text/segments.hpp"

namespace offstage::text {
namespace {

/// A glyph's id is its character plus one, as 0 means that it is missing.
class BitmapFace final : public Face {
 public:
  BitmapFace(std::shared_ptr<const BitmapMetrics> metrics, Sheets sheets, const Digest& digest,
             std::shared_ptr<FieldLetters> field)
      : metrics_(std::move(metrics)),
        sheets_(std::move(sheets)),
        field_(std::move(field)),
        em_(metrics_->size),
        traits_{.digest = digest,
                .ascent = metrics_->baseline / em_,
                .descent = (metrics_->line_height - metrics_->baseline) / em_,
                .own_size = em_,
                .is_distance_field = field_ != nullptr} {}

  const Traits& traits() const override { return traits_; }
  bool has(char32_t character) const override { return !spelling_of(character).empty(); }

  std::vector<Glyph> shape(const Run& run) const override {
    std::vector<Glyph> glyphs;
    for (std::size_t i = run.begin; i < run.end; ++i) {
      const bool is_hidden = is_invisible(run.paragraph[i]);
      const std::u32string letters = is_hidden ? U"" : spelling_of(run.paragraph[i]);
      if (letters.empty()) glyphs.push_back(is_hidden ? Glyph{blank, i} : Glyph{Glyph::missing, i, box_advance});
      for (const char32_t letter : letters)
        glyphs.push_back({letter + 1, i, metrics_->letters.at(letter).advance / em_});
    }
    if (run.right_to_left) std::ranges::reverse(glyphs);
    kern(glyphs);
    return glyphs;
  }

  std::shared_ptr<const Artwork> artwork(std::uint32_t glyph) const override {
    auto artwork = std::make_shared<Artwork>();
    if (glyph == Glyph::missing) {
      artwork->outline = parse_path("M.05 0V-.7H.55V0Z M.1 -.05H.5V-.65H.1Z");
      artwork->outline_bounds = artwork->outline.bounds();
    }
    const auto found = metrics_->letters.find(glyph - 1);
    if (found == metrics_->letters.end() || found->second.region.size().empty()) return artwork;
    if (field_) return traced(found->first, found->second);
    const auto& [sheet, region, offset, advance] = found->second;
    artwork->picture = sheets_.at(sheet);
    artwork->region = region;
    artwork->picture_box =
        Rect::of({offset.x / em_, (offset.y - metrics_->baseline) / em_}, {region.width / em_, region.height / em_});
    return artwork;
  }

 private:
  static constexpr std::uint32_t blank = UINT32_MAX;
  static constexpr double box_advance = 0.6;

  std::shared_ptr<const Artwork> traced(char32_t character, const BitmapMetrics::Letter& letter) const {
    const std::lock_guard lock(field_->mutex);
    std::shared_ptr<const Artwork>& known = field_->traced[character];
    if (known) return known;
    const Vec2 corner{letter.offset.x, letter.offset.y - metrics_->baseline};
    auto artwork = std::make_shared<Artwork>();
    artwork->outline.append(trace_field(sheets_.at(letter.sheet)->pixels()->bitmap, letter.region, field_->kind),
                            Affine{{1 / em_, 0}, {0, 1 / em_}, corner / em_});
    artwork->outline_bounds = artwork->outline.bounds();
    known = std::move(artwork);
    return known;
  }

  /// The font's letters that show a character. Few fonts have an ellipsis, or more than one space or hyphen.
  std::u32string spelling_of(char32_t character) const {
    if (metrics_->letters.contains(character)) return {character};
    if (character == U'\u2026' && metrics_->letters.contains('.')) return U"...";
    if (is_fixed_space(character)) return spelling_of(' ');
    if (character == U'\u2010' || character == U'\u2011') return spelling_of('-');
    const auto [base, mark] = decompose(character);
    const std::u32string start = mark != 0 && metrics_->letters.contains(mark) ? spelling_of(base) : U"";
    return start.empty() ? start : start + mark;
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
  std::shared_ptr<FieldLetters> field_;
  double em_;
  Traits traits_;
};

class BitmapFont final : public Font {
 public:
  BitmapFont(Traits traits, std::shared_ptr<const Face> face) : traits_(std::move(traits)), face_(std::move(face)) {}

  const Traits& traits() const override { return traits_; }
  std::shared_ptr<const Face> face(const Look& /*look*/) const override { return face_; }

 private:
  Traits traits_;
  std::shared_ptr<const Face> face_;
};

}  // namespace

void add_composed_names(BitmapMetrics& metrics) {
  const std::map<char32_t, BitmapMetrics::Letter> in_order(metrics.letters.begin(), metrics.letters.end());
  for (const auto& [character, letter] : in_order) {
    if (stands_alone(character)) continue;
    if (const auto [name, mark] = decompose(character); name != 0 && mark == 0) metrics.letters.emplace(name, letter);
  }
}

std::shared_ptr<const Font> bitmap_font(std::shared_ptr<const BitmapMetrics> metrics, Sheets sheets,
                                        const Digest& digest, std::shared_ptr<FieldLetters> field) {
  Font::Traits traits{{metrics->family}, metrics->design};
  return std::make_shared<const BitmapFont>(
      std::move(traits),
      std::make_shared<const BitmapFace>(std::move(metrics), std::move(sheets), digest, std::move(field)));
}

}  // namespace offstage::text
