#include "golden/record/ingredient_list.hpp"

#include <algorithm>
#include <memory>

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

/// A file's fingerprint, and then its aliases. A text's line ends count as line feeds.
std::vector<Fingerprint> fingerprints_of_file(ByteView bytes, const Digest& digest) {
  const std::string_view text = as_text(bytes);
  if (text.find('\0') != std::string_view::npos) return {fingerprint_of(digest)};
  std::string with_feeds;
  std::string with_returns;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\r\n")) continue;
    const char letter = text[at] == '\r' ? '\n' : text[at];
    with_feeds += letter;
    if (letter == '\n') with_returns += '\r';
    with_returns += letter;
  }
  return {fingerprint_of(with_feeds), fingerprint_of(with_returns), fingerprint_of(digest)};
}

std::vector<Fingerprint> fingerprints_of_file(const assets::File& file, assets::Library& library) {
  const auto decode = [](ByteView bytes, const Digest& digest) {
    return assets::Library::Decoded{
        std::make_shared<const std::vector<Fingerprint>>(fingerprints_of_file(bytes, digest))};
  };
  // The scene was allowed to read it. A font that is built in has no file.
  if (std::error_code absent; fs::is_regular_file(file.path, absent)) {
    const auto loaded =
        library.load<std::vector<Fingerprint>>(file.path, "fingerprints", decode, assets::Owner::machine);
    if (loaded.file.digest == file.digest) return *loaded.content;
  }
  return {fingerprint_of(file.digest)};
}

}  // namespace

std::size_t IngredientList::add(Ingredient ingredient) {
  const auto [place, is_new] = places_.try_emplace(
      {ingredient.kind, ingredient.name, ingredient.fingerprint, ingredient.sources}, ingredients_.size());
  if (is_new) ingredients_.push_back(std::move(ingredient));
  return place->second;
}

Uses IngredientList::add_files(Ingredient::Kind kind, const std::vector<assets::File>& files) {
  std::vector<std::pair<std::string, std::vector<Fingerprint>>> named;
  named.reserve(files.size());
  for (const assets::File& file : files) {
    const auto [known, is_new] = fingerprints_.try_emplace(file.digest);
    if (is_new) known->second = fingerprints_of_file(file, library_);
    named.emplace_back(name_of(file.path), known->second);
  }
  std::ranges::sort(named);
  Uses uses;
  for (auto& [name, prints] : named)
    uses.push_back(add({.kind = kind,
                        .name = std::move(name),
                        .fingerprint = prints.front(),
                        .aliases = {prints.begin() + 1, prints.end()}}));
  return uses;
}

std::size_t IngredientList::add_frame(const assets::LoadedAtlas& atlas, const std::string& name, Fingerprint pixels) {
  Uses sources;
  for (const assets::File& file : atlas.files) sources.push_back(add_files(Ingredient::Kind::file, {file}).front());
  return add({Ingredient::Kind::frame, name, pixels, std::move(sources)});
}

std::string IngredientList::name_of(const fs::path& file) const {
  const std::string prefix = (folder_ / "").native();
  const fs::path written = file.native().starts_with(prefix) ? fs::path(file.native().substr(prefix.size())) : file;
  if (written.is_relative()) return written.lexically_normal().string();
  const fs::path below = written.lexically_normal().lexically_relative(fs::absolute(folder_ / ".").lexically_normal());
  return (below.empty() || *below.begin() == ".." ? written.filename() : below).string();
}

}  // namespace offstage::golden
