#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "assets/library.hpp"
#include "spec/reader.hpp"
#include "text/font.hpp"

namespace offstage::scene {

/// Finds the fonts that a scene names, and knows those that it falls back on.
class FontBook {
 public:
  /// Reads the scene's `fonts`. Each file that it reads, now or later, is added to `files`.
  FontBook(spec::Reader& reader, const spec::Value& root, std::filesystem::path folder, assets::Library& library,
           std::vector<assets::File>& files);

  /// The families to try for a character: the one that `name` names, if it is given, then the scene's, then DejaVu
  /// Sans. Of an installed family only what `looks` need is read. Empty if a font has failed.
  std::vector<text::Fonts> families(const spec::Value* name, std::span<const text::Look> looks);

 private:
  /// Empty if it fails.
  text::Fonts find(const spec::Value& name, std::span<const text::Look> looks);
  text::Fonts find_family(std::string_view name, std::span<const text::Look> looks);
  [[noreturn]] void refuse_family(std::string_view name) const;
  void add_fallback(const std::shared_ptr<const text::Font>& font);
  void record(assets::File file);

  spec::Reader& reader_;
  std::filesystem::path folder_;
  assets::Library& library_;
  std::vector<assets::File>& files_;
  std::vector<text::Fonts> fallbacks_;
  bool lacks_a_fallback_ = false;
};

}  // namespace offstage::scene
