#pragma once

#include <filesystem>
#include <utility>
#include <vector>

#include "spec/document.hpp"

namespace offstage::scene {

/// Where the paths of a scene, and of each file that it includes, start.
class Folders {
 public:
  Folders(const spec::Document& scene, std::filesystem::path own) : folders_{std::move(own)} {
    for (const auto& file : scene.included)
      folders_.push_back(std::filesystem::path(file.document->name).parent_path());
  }

  const std::filesystem::path& of(const spec::Value& path) const { return folders_.at(path.home()); }

 private:
  std::vector<std::filesystem::path> folders_;
};

}  // namespace offstage::scene
