#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "assets/library.hpp"
#include "data/variables.hpp"
#include "scene/load/load.hpp"

namespace offstage::jobs {

class Stats;

/// Every type of node and pass that offstage has.
scene::Catalogue full_catalogue();

/// Turns files into scenes, parsing and decoding once whatever they share. Any number of threads may use it.
class Loader {
 public:
  explicit Loader(assets::Options options = {}, Stats* stats = nullptr)
      : library_(assets::Library::default_capacity, std::move(options)), stats_(stats) {}
  /// The same files and cache, for a caller that names `file` as a command line would.
  Loader(const Loader& shared, const std::filesystem::path& file)
      : catalogue_(shared.catalogue_),
        library_(shared.library_, shared.library_.root().with_project_of(file)),
        stats_(shared.stats_) {}

  assets::Library& library() { return library_; }

  /// JSON, or a plist.
  std::shared_ptr<const spec::Document> document(const std::filesystem::path& path);

  /// A scene, whose paths start from `folder`, with what it includes. The rows of a batch share one.
  std::shared_ptr<const scene::Template> template_of(const std::shared_ptr<const spec::Document>& document,
                                                     const std::filesystem::path& folder);
  std::shared_ptr<const scene::Template> template_of(const std::filesystem::path& path) {
    return template_of(document(path), path.parent_path());
  }

  /// With the values of one combination of the sources' rows. One Error holds all of the file's problems.
  scene::Scene load(const std::filesystem::path& path, const data::Sources& sources = {}, std::size_t row = 0,
                    scene::Origin* origin = nullptr);
  scene::Scene load(const scene::Template& source, const data::Sources& sources = {}, std::size_t row = 0,
                    scene::Origin* origin = nullptr);
  /// The same, for a scene whose paths start from `folder`.
  scene::Scene load_parsed(const spec::Document& parsed, const std::filesystem::path& folder,
                           const data::Sources& sources = {}, std::size_t row = 0, scene::Origin* origin = nullptr);
  /// A scene that the program made to show the file at `path`, which is all that its messages name.
  scene::Scene load_made(const std::filesystem::path& path, spec::Value root, scene::Origin* origin = nullptr);

 private:
  struct Streamed {
    std::optional<Bytes> bytes;  ///< Kept so that a mistake in them is the same each time it is met.
    std::shared_ptr<const spec::Document> document;
  };

  scene::Catalogue catalogue_ = full_catalogue();
  assets::Library library_;
  Stats* stats_;

  std::mutex mutex_;  ///< Guards what follows.
  /// Those that came through pipes, and cannot be read again.
  std::map<std::filesystem::path, Streamed> streamed_;
  std::shared_ptr<const scene::Template> latest_template_;
};

}  // namespace offstage::jobs
