#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "assets/library.hpp"
#include "data/variables.hpp"

namespace offstage::scene {

class Formats;
class TemplateSurvey;

/// A scene's file with all that it includes and its expressions parsed, ready for any values. Threads share it.
class Template {
 public:
  /// The scene's paths start from `folder`. A mistake in its `version`, `include` or `variables` is bad input.
  Template(std::shared_ptr<const spec::Document> source, std::filesystem::path folder, assets::Library& library);
  /// `source` outlives it.
  Template(const spec::Document& source, std::filesystem::path folder, assets::Library& library);
  Template(const Template&) = delete;
  Template& operator=(const Template&) = delete;
  ~Template();

  /// Whether those would make the same template again.
  bool stands_for(const spec::Document& source, const std::filesystem::path& folder, assets::Library& library) const;

  const spec::Document& document() const;
  const std::filesystem::path& folder() const { return folder_; }
  const data::Variables& variables() const;
  std::span<const assets::File> included_files() const;
  std::span<const Diagnostic> warnings() const;
  const TemplateSurvey& survey() const;
  const Formats& formats() const;

 private:
  struct Parts;

  std::shared_ptr<const spec::Document> source_;
  std::filesystem::path folder_;
  std::unique_ptr<const Parts> parts_;
};

}  // namespace offstage::scene
