#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "text/font/face.hpp"
#include "text/font/harfbuzz.hpp"

namespace offstage::text {

/// The glyphs in a font's SVG table, for any number of threads. A document may hold thousands, and is parsed once.
class SvgGlyphs {
 public:
  /// `tables` must be alive whenever a glyph is asked for.
  explicit SvgGlyphs(hb_face_t* tables) : tables_(tables) {}

  /// False if the table has nothing to show for the glyph. A damaged document is bad input.
  bool add_picture(std::uint32_t glyph, Artwork& artwork) const;

 private:
  class Document;

  /// Null if there is none.
  const Document* document_of(std::uint32_t glyph) const;

  hb_face_t* tables_;
  mutable std::mutex mutex_;
  mutable std::map<const std::uint8_t*, std::shared_ptr<const Document>> documents_;  ///< By where they start.
};

}  // namespace offstage::text
