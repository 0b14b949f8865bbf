#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "raster/flat_letter.hpp"

namespace offstage::raster {

/// Makes the masks of lettering. Most letters overlap neither themselves nor a neighbour, and for those a plain sum of
/// areas is exact, at a tenth of the cost of `cover`. Letters keep their exact places: only their edges are cached.
class LetterScanner {
 public:
  /// As `cover` of the joined outlines, for the pixels from (0, 0) to `size`, in rows with no padding.
  void cover(const GlyphRun& run, const Affine& to_pixels, PixelSize size, std::uint8_t* mask);

 private:
  struct Seen {
    const GlyphRun::Placed* placed;
    const FlatLetter* flat;  ///< Null for one that is too large to keep.
    Rect bounds;             ///< In ems.
    PixelRect pixels;
    bool tangled;
  };

  void find_letters_in_view(const GlyphRun& run, const Affine& from_ems, PixelSize size);
  const FlatLetter& flattened(const GlyphRun::Glyph& glyph, float pixels_to_em);
  void find_overlaps();
  void add_letter(const Seen& seen, const Affine& from_ems, PixelSize size, std::uint8_t* mask);

  std::unordered_map<Digest, FlatLetter> flat_;
  std::size_t flat_bytes_ = 0;
  std::vector<Seen> seen_;
  std::vector<float> steps_;  ///< How much more each pixel is covered than the one before it. Zeros between letters.
};

}  // namespace offstage::raster
