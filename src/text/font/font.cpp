#include "text/font/font.hpp"

#include <algorithm>
#include <utility>

#include "base/strings/spelling.hpp"

namespace offstage::text {

double Design::distance_to(const Look& look) const {
  const int weight = std::clamp(look.weight, lightest, heaviest);
  const bool is_regular = look.weight >= 400 && look.weight <= 500;
  double detour = 0;
  if (weight < look.weight && look.weight >= 400) detour = 1e3;
  if (weight > look.weight && look.weight <= 500 && !(is_regular && weight <= 500)) detour = 2e3;
  const double width = std::clamp(100.0, narrowest, widest);
  const double from_normal_width = width <= 100 ? 100 - width : width;
  return from_normal_width * 1e5 + (italic == look.italic ? 0 : 1e4) + detour + std::abs(weight - look.weight);
}

FaceList::FaceList(FontStack families, Look wanted) : stack(std::move(families)), look(std::move(wanted)) {
  Hasher hasher;
  const auto add = [&](Fonts family) {
    std::ranges::stable_sort(family, {}, [&](const auto& font) { return font->traits().design.distance_to(look); });
    for (const auto& font : family) hasher.add(faces.emplace_back(font->face(look))->traits().digest);
    fonts.insert(fonts.end(), family.begin(), family.end());
  };
  for (const Fonts& family : stack.named) add(family);
  named_faces = faces.size();
  if (faces.empty() || !primary().traits().own_size) add(stack.built_in);
  digest = hasher.digest();
}

std::size_t FaceList::primary_index() const {
  const auto found = std::ranges::find_if(faces, [](const auto& face) { return !face->traits().is_emoji; });
  return found != faces.end() ? static_cast<std::size_t>(found - faces.begin()) : 0;
}

bool FaceList::is_named(const Face& face) const {
  return std::ranges::any_of(std::span(faces).first(named_faces),
                             [&](const auto& each) { return each.get() == &face; });
}

bool FaceList::has_optical_sizes() const {
  return std::ranges::any_of(fonts, [](const auto& font) { return font->traits().has_optical_sizes; });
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
