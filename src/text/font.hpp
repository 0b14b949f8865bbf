#pragma once

#include <memory>
#include <string>
#include <vector>

#include "text/face.hpp"

namespace offstage::text {

struct Look {
  int weight = 400;
  bool italic = false;
};

/// The looks that a font was drawn in. A variable font has a range of weights.
struct Design {
  int lightest = 400;
  int heaviest = 400;
  bool italic = false;
  double width = 100;  ///< Per cent of normal.

  /// Less is nearer, in the order of CSS: width, then slant, then weight.
  double distance_to(Look look) const;
};

/// One member of a family.
class Font {
 public:
  struct Traits {
    std::vector<std::string> names;  ///< Of its family, the widest sense first. Never empty.
    Design design;
  };

  Font() = default;
  Font(const Font&) = delete;
  Font& operator=(const Font&) = delete;
  virtual ~Font() = default;

  virtual const Traits& traits() const = 0;
  /// As near to `look` as it can be made.
  virtual std::shared_ptr<const Face> face(Look look) const = 0;
};

using Fonts = std::vector<std::shared_ptr<const Font>>;

/// Faces in the order in which they are tried for a character.
struct FaceList {
  /// Families keep their order, and within each the nearest to `look` comes first. There is at least one font.
  FaceList(const std::vector<Fonts>& families, Look look);

  /// The first that is for letters.
  const Face& primary() const;

  std::vector<std::shared_ptr<const Face>> faces;
  Digest digest;
};

/// Whether two names are one family's, whatever their case and spaces.
bool is_same_family(std::string_view a, std::string_view b);

}  // namespace offstage::text
