#pragma once

#include <memory>
#include <string>
#include <vector>

#include "text/font/face.hpp"

namespace offstage::text {

struct Look {
  int weight = 400;
  bool italic = false;
  double size = 16;  ///< Pixels to the em, for a font with optical sizes.
  Settings axes{};   ///< They win over what the rest would set.
};

/// The looks that a font was drawn in. A variable font has ranges.
struct Design {
  int lightest = 400;
  int heaviest = 400;
  bool italic = false;
  double narrowest = 100;  ///< Per cent of normal.
  double widest = 100;

  /// Less is nearer, in the order of CSS: width, then slant, then weight.
  double distance_to(const Look& look) const;

  friend bool operator==(const Design&, const Design&) = default;
};

/// One member of a family.
class Font {
 public:
  struct Traits {
    std::vector<std::string> names;  ///< Of its family, the widest sense first. Never empty.
    Design design;
    bool has_optical_sizes = false;

    friend bool operator==(const Traits&, const Traits&) = default;
  };

  Font() = default;
  Font(const Font&) = delete;
  Font& operator=(const Font&) = delete;
  virtual ~Font() = default;

  virtual const Traits& traits() const = 0;
  /// As near to `look` as it can be made.
  virtual std::shared_ptr<const Face> face(const Look& look) const = 0;
  /// The one that a glyph of its faces comes from. Null unless it is made of subsets.
  virtual std::shared_ptr<const Font> subset_of(std::uint32_t /*glyph*/) const { return nullptr; }
};

using Fonts = std::vector<std::shared_ptr<const Font>>;

/// The families that a span is set in.
struct FontStack {
  std::vector<Fonts> named;
  Fonts built_in{};           ///< Tried last, but never for a bitmap font, which it could not pass for.
  bool has_own_font = false;  ///< The first family is the span's own, not one of the scene's.
};

/// Faces in the order in which they are tried for a character.
struct FaceList {
  /// Families keep their order, and within each the nearest to the look comes first. There is at least one font.
  FaceList(FontStack families, Look wanted);

  /// The first that is for letters.
  const Face& primary() const { return *faces[primary_index()]; }
  std::size_t primary_index() const;
  bool is_named(const Face& face) const;
  bool has_optical_sizes() const;

  FontStack stack;
  Look look;
  Fonts fonts;  ///< One for each face.
  std::vector<std::shared_ptr<const Face>> faces;
  std::size_t named_faces = 0;
  Digest digest;
};

/// Whether two names are one family's, whatever their case and spaces.
bool is_same_family(std::string_view a, std::string_view b);

}  // namespace offstage::text
