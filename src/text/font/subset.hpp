#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "base/bytes.hpp"
#include "text/font/font.hpp"

namespace offstage::text {

/// What the first tables of a font's file tell. In WOFF2 they lie before the glyphs, and its names lie after them.
struct FontGlance {
  std::u32string characters;  ///< In order.
  /// Equal for the web fonts that were cut from one font. Other files have none.
  std::optional<Digest> likeness;
};

bool is_font_collection(ByteView file);

/// Neither is for a collection. A damaged file is bad input; the caller adds its name.
FontGlance glance_at_font(ByteView file);
Font::Traits read_traits_alone(ByteView file);

/// A font that is decoded only when it is asked for a face.
class Subset final : public Font {
 public:
  using Opener = std::function<std::shared_ptr<const Font>()>;

  Subset(FontGlance glance, Traits traits, const Digest& digest, Opener open);

  const Traits& traits() const override { return traits_; }
  std::shared_ptr<const Face> face(const Look& look) const override;

  const FontGlance& glance() const { return glance_; }
  const Digest& digest() const { return digest_; }
  bool lists(char32_t character) const;

 private:
  FontGlance glance_;
  Traits traits_;
  Digest digest_;
  Opener open_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Font> opened_;
};

}  // namespace offstage::text
