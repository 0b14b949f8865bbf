#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "assets/library.hpp"
#include "scene/load/folders.hpp"
#include "spec/reader.hpp"
#include "text/font/font.hpp"

namespace offstage::assets {
struct FontGlob;
}

namespace offstage::text {
class InstalledFonts;
}

namespace offstage::scene {

/// Finds the fonts that a scene names, and knows those that it falls back on.
class FontBook {
 public:
  /// Reads the scene's `fonts`. Each file that it reads, now or later, is added to `files`.
  FontBook(spec::Reader& reader, const spec::Value& root, const Folders& folders, assets::Library& library,
           std::vector<assets::File>& files);

  /// The families to try for a character: the one that `name` names, if it is given, then the scene's, then DejaVu
  /// Sans. Of an installed family only what `looks` need is read. Nothing if a font has failed.
  std::optional<text::FontStack> stack_for(const spec::Value* name, std::span<const text::Look> looks);

  std::vector<assets::File> files_of(const text::Fonts& fonts) const;

 private:
  bool names_a_file(const spec::Value& name) const;
  /// Empty if it fails.
  text::Fonts find(const spec::Value& name, std::span<const text::Look> looks);
  text::Fonts find_file(const spec::Value& name, const std::filesystem::path& path);
  text::Fonts find_matches(const spec::Value& name, const std::filesystem::path& pattern);
  text::Fonts find_family(std::string_view name, std::span<const text::Look> looks);
  /// Among the scene's `fonts`, or else the built-in one.
  text::Fonts find_known(std::string_view name) const;
  text::Fonts find_installed(std::string_view name, std::span<const text::Look> looks);
  [[noreturn]] void refuse_family(std::string_view name) const;
  /// Reads the members of the installed families in `fonts` that `looks` need.
  void complete_fallbacks(std::span<const text::Look> looks);
  void add_fallback(const std::shared_ptr<const text::Font>& font);
  void record(const assets::File& file, const text::Fonts& fonts);

  spec::Reader& reader_;
  const Folders& folders_;
  assets::Library& library_;
  std::vector<assets::File>& files_;
  std::map<std::shared_ptr<const text::Font>, std::vector<assets::File>> sources_;
  std::map<std::filesystem::path, std::shared_ptr<const assets::FontGlob>> globs_;
  std::vector<text::Fonts> fallbacks_;
  std::shared_ptr<const text::InstalledFonts> installed_;  ///< Once a name has needed them.
  std::vector<const spec::Value*> installed_fallbacks_;
  std::set<std::pair<int, bool>> completed_looks_;
  bool lacks_a_fallback_ = false;
};

}  // namespace offstage::scene
