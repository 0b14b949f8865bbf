#pragma once

#include <filesystem>
#include <string>

#include "assets/library.hpp"
#include "scene/load.hpp"

namespace offstage::jobs {

/// A file named by the user, and the scene that it stands for.
struct Input {
  std::filesystem::path path;
  scene::Scene scene;

  /// The file's name without its ending, and without the endings of known formats before that.
  std::string name() const;
  Place place() const { return {.file = path.string()}; }
};

/// Every type of node and pass that offstage has.
scene::Catalogue full_catalogue();

/// Turns files into scenes, decoding once whatever they share.
class Loader {
 public:
  /// One Error holds all of the file's problems.
  Input load(const std::filesystem::path& path);

 private:
  scene::Catalogue catalogue_ = full_catalogue();
  assets::Library library_;
};

}  // namespace offstage::jobs
