#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "assets/atlas.hpp"
#include "assets/library.hpp"
#include "golden/record/record.hpp"

namespace offstage::golden {

/// Gathers a record's ingredients, each once. Adding one returns its place.
class IngredientList {
 public:
  IngredientList(const std::filesystem::path& input, assets::Library& library)
      : folder_(input.parent_path()), library_(library) {}

  std::size_t add(Ingredient ingredient);
  Uses add_files(Ingredient::Kind kind, const std::vector<assets::File>& files);
  std::size_t add_frame(const assets::LoadedAtlas& atlas, const std::string& name, Fingerprint pixels);

  const Ingredient& operator[](std::size_t place) const { return ingredients_[place]; }
  std::vector<Ingredient> take() && { return std::move(ingredients_); }

  /// From the input's folder. Of a file that was named from the machine's root, only the last part.
  std::string name_of(const std::filesystem::path& file) const;

 private:
  std::filesystem::path folder_;
  assets::Library& library_;
  std::map<Digest, std::vector<Fingerprint>> fingerprints_;
  std::vector<Ingredient> ingredients_;
  std::map<std::tuple<Ingredient::Kind, std::string, Fingerprint, Uses>, std::size_t> places_;
};

}  // namespace offstage::golden
