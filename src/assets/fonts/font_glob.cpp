#include "assets/fonts/font_glob.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "assets/cache.hpp"
#include "assets/fonts/fonts.hpp"
#include "base/io/files.hpp"
#include "base/io/missing_file.hpp"
#include "base/io/paths.hpp"
#include "base/strings/spelling.hpp"
#include "text/font/font_file.hpp"
#include "text/font/joined_font.hpp"

namespace offstage::assets {
namespace {

namespace fs = std::filesystem;

/// Reading a WOFF2 file's names inflates all of it. So once a few files that are alike, and are named alike up to a
/// number, have had the same traits, other such files whose names start in that way are taken to have them too.
class NumberedSubsets {
 public:
  std::optional<text::Font::Traits> presume(const fs::path& path, const text::FontGlance& glance) const {
    constexpr int enough = 4;
    const auto alike = glance.likeness ? series_.find(*glance.likeness) : series_.end();
    if (alike == series_.end()) return std::nullopt;
    for (const auto& [start, series] : alike->second) {
      if (series.agrees && series.files >= enough && path.native().starts_with(start)) return series.traits;
    }
    return std::nullopt;
  }

  void add(const fs::path& path, const text::Subset& subset) {
    const std::string& name = path.native();
    const std::size_t number = name.find_first_of("0123456789", name.rfind('/') + 2);
    const std::optional<Digest>& likeness = subset.glance().likeness;
    if (!likeness) return;
    Series& series = series_[*likeness].try_emplace(name.substr(0, number), Series{subset.traits()}).first->second;
    series.agrees = series.agrees && series.traits == subset.traits();
    ++series.files;
  }

 private:
  struct Series {
    text::Font::Traits traits;
    int files = 0;
    bool agrees = true;
  };

  std::map<Digest, std::map<std::string, Series>> series_;  ///< By their likeness, and then how their paths start.
};

/// `held` is the file's bytes, or else empty.
text::Subset::Opener subset_opener(const File& file, ByteView held) {
  return [file, held = Bytes(held.begin(), held.end())] {
    try {
      if (!held.empty()) return text::read_fonts(held, file.digest).front();
      const Bytes bytes = read_file(file.path);
      if (Digest::of(bytes) != file.digest) throw bad_input("the file changed while it was in use");
      return text::read_fonts(bytes, file.digest).front();
    } catch (const Error& error) {
      throw error.at({.file = file.path.string()});
    }
  };
}

/// A collection has no content.
Loaded<text::Subset> load_subset(Library& library, const fs::path& path, NumberedSubsets& numbered) {
  const auto decode = [&](ByteView bytes, const Digest& digest) {
    if (text::is_font_collection(bytes)) return Library::Decoded{};
    text::FontGlance glance = text::glance_at_font(bytes);
    std::optional<text::Font::Traits> traits = numbered.presume(path, glance);
    if (!traits) traits = text::read_traits_alone(bytes);
    const ByteView held = library.options().holds_picture_files ? bytes : ByteView();
    return Library::Decoded{std::make_shared<const text::Subset>(std::move(glance), std::move(*traits), digest,
                                                                 subset_opener({path, digest}, held)),
                            bytes.size()};
  };
  Loaded<text::Subset> loaded = library.load<text::Subset>(path, "subset " + path.native(), decode);
  if (loaded.content) numbered.add(path, *loaded.content);
  return loaded;
}

void add_matched_font(Library& library, const std::vector<Loaded<text::Subset>>& files, FontGlob& glob) {
  if (files.size() == 1) {
    const Loaded<text::Fonts> whole = load_fonts(library, files.front().file.path);
    glob.fonts.insert(glob.fonts.end(), whole.content->begin(), whole.content->end());
    for (const auto& font : *whole.content) glob.sources.push_back({font, whole.file});
    return;
  }
  text::Subsets subsets;
  for (const auto& [subset, file] : files) {
    subsets.push_back(subset);
    glob.sources.push_back({subset, file});
  }
  glob.fonts.push_back(text::join_subsets(std::move(subsets)));
}

/// The end of a message about a pattern that matches no font.
std::string glob_hint(const fs::path& pattern, const GlobMatches& matches, const ReadRoot& root) {
  const auto such_as = [](std::string_view what, const fs::path& file) {
    return fmt::format("; {} such as {}", what, in_quotes(file.filename().native()));
  };
  if (!matches.files.empty()) return such_as("it matches only other files,", matches.files.front());
  if (pattern.native().find('{') != std::string::npos) return "; braces are not expanded, so give an entry for each";
  const fs::path folder = pattern.parent_path();
  if (is_glob(folder.native())) return "";
  if (std::error_code absent; !folder.empty() && !fs::is_directory(folder, absent))
    return "; there is no such folder" + missing_file_hint(folder);
  try {
    for (const char* wider : {"*", "*/*"}) {
      const std::vector<fs::path> files = match_glob(folder / wider, root).files;
      const auto font = std::ranges::find_if(files, has_outline_font_ending);
      if (font == files.end()) continue;
      return "; that folder has fonts such as " + in_quotes(font->lexically_proximate(folder).native());
    }
  } catch (const Error&) {
    return "";
  }
  return "; that folder has no fonts";
}

GlobMatches match_fonts(const fs::path& pattern, const ReadRoot& root) {
  GlobMatches matches = match_glob(pattern, root);
  std::vector<fs::path> fonts;
  std::ranges::copy_if(matches.files, std::back_inserter(fonts), [&](const fs::path& path) {
    const bool has_twin = std::ranges::binary_search(matches.files, path.native() + '2', {}, &fs::path::native);
    return !has_twin && (has_outline_font_ending(path) || ending_of(path) == ".fnt");
  });
  if (fonts.empty()) throw bad_input("no font matches{}", glob_hint(pattern, matches, root));
  matches.files = std::move(fonts);
  return matches;
}

FontGlob read_font_glob(Library& library, GlobMatches matches) {
  FontGlob glob;
  NumberedSubsets numbered;
  std::vector<std::vector<Loaded<text::Subset>>> fonts;
  for (const fs::path& path : matches.files) {
    if (!has_outline_font_ending(path)) {
      glob.bmfonts.push_back(path);
      continue;
    }
    Loaded<text::Subset> file = load_subset(library, path, numbered);
    auto font = std::ranges::find_if(fonts, [&](const auto& files) {
      return file.content && files.front().content && files.front().content->traits() == file.content->traits();
    });
    if (font == fonts.end()) font = fonts.emplace(font);
    font->push_back(std::move(file));
  }
  for (const auto& files : fonts) add_matched_font(library, files, glob);
  glob.matches = std::move(matches);
  return glob;
}

}  // namespace

std::shared_ptr<const FontGlob> load_font_glob(Library& library, const fs::path& pattern) try {
  // Each row of a batch asks again, and pays for one look at each file.
  Cache& cache = library.pixels()->decoded;
  const std::shared_ptr<Cache::Entry> entry = cache.entry(Hasher().add("font glob").add(pattern.native()).digest());
  std::unique_lock lock(entry->filling);
  auto known = std::static_pointer_cast<const FontGlob>(entry->content);
  if (const std::optional<Digest> version = entry->version) {
    lock.unlock();
    const auto is_held = [&](const fs::path& gate) { return library.root().holds(gate); };
    if (std::ranges::all_of(known->matches.gates, is_held) && known->matches.version() == version) return known;
    lock.lock();
  }
  GlobMatches matches = match_fonts(pattern, library.root());
  const std::optional<Digest> version = matches.version();
  auto glob = std::make_shared<const FontGlob>(read_font_glob(library, std::move(matches)));
  entry->content = glob;
  entry->version = version;
  constexpr std::size_t bytes_of_a_match = 1'024;
  cache.count(*entry, glob->matches.files.size() * bytes_of_a_match);
  return glob;
} catch (const Error& error) {
  throw error.at({.file = pattern.string()});
}

}  // namespace offstage::assets
