#include "text/font.hpp"

#include <algorithm>

#include "base/spelling.hpp"

namespace offstage::text {

double Design::distance_to(Look look) const {
  const int weight = std::clamp(look.weight, lightest, heaviest);
  const bool is_regular = look.weight >= 400 && look.weight <= 500;
  double detour = 0;
  if (weight < look.weight && look.weight >= 400) detour = 1e3;
  if (weight > look.weight && look.weight <= 500 && !(is_regular && weight <= 500)) detour = 2e3;
  return std::abs(width - 100) * 1e5 + (italic == look.italic ? 0 : 1e4) + detour + std::abs(weight - look.weight);
}

FaceList::FaceList(const std::vector<Fonts>& families, Look look) {
  Hasher hasher;
  for (Fonts family : families) {
    std::ranges::stable_sort(family, {}, [&](const auto& font) { return font->traits().design.distance_to(look); });
    for (const auto& font : family) hasher.add(faces.emplace_back(font->face(look))->traits().digest);
  }
  digest = hasher.digest();
}

const Face& FaceList::primary() const {
  const auto found = std::ranges::find_if(faces, [](const auto& face) { return !face->traits().is_emoji; });
  return found != faces.end() ? **found : *faces.front();
}

bool is_same_family(std::string_view a, std::string_view b) {
  const auto plain = [](std::string_view name) {
    std::string letters = lower_case(name);
    std::erase(letters, ' ');
    return letters;
  };
  return plain(a) == plain(b);
}

}  // namespace offstage::text
