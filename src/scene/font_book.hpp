#pragma once

#include <filesystem>
#include <map>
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

  /// The files of the fonts among `families` that `text` is set in.
  std::vector<assets::File> files_for(std::string_view text, const std::vector<text::Fonts>& families,
                                      text::Look look) const;

 private:
  /// Empty if it fails.
  text::Fonts find(const spec::Value& name, std::span<const text::Look> looks);
  text::Fonts find_family(std::string_view name, std::span<const text::Look> looks);
  [[noreturn]] void refuse_family(std::string_view name) const;
  void add_fallback(const std::shared_ptr<const text::Font>& font);
  void record(const assets::File& file, const text::Fonts& fonts);

  spec::Reader& reader_;
  std::filesystem::path folder_;
  assets::Library& library_;
  std::vector<assets::File>& files_;
  std::map<std::shared_ptr<const text::Font>, std::vector<assets::File>> sources_;
  std::vector<text::Fonts> fallbacks_;
  bool lacks_a_fallback_ = false;
};

}  // namespace offstage::scene
