#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "assets/library.hpp"
#include "spec/document.hpp"

namespace offstage::assets {

/// One named picture of an atlas.
struct AtlasFrame {
  std::string name;
  PixelSize size;          ///< Untrimmed.
  PixelRect trimmed;       ///< Where the stored pixels go in the untrimmed picture, from its top-left.
  PixelRect stored;        ///< Where they lie in the sheet.
  bool rotated = false;    ///< They are stored a quarter turn clockwise.
  std::vector<Vec2> mesh;  ///< Three corners a triangle, in the untrimmed picture. If there are any, they bound it.
};

/// What an atlas's file says.
class Atlas {
 public:
  /// Of frames with one name, the first counts, as in the engine.
  Atlas(std::vector<AtlasFrame> frames, std::string picture_name, std::optional<bool> premultiplied);
  Atlas(const Atlas&) = delete;
  Atlas& operator=(const Atlas&) = delete;
  ~Atlas() = default;

  /// In the file's order. An alias is a frame of its own, after the one that it stands for.
  std::span<const AtlasFrame> frames() const { return frames_; }
  /// Null if no frame has that name.
  const AtlasFrame* find(std::string_view name) const;
  /// As the file gives it, or empty.
  const std::string& picture_name() const { return picture_name_; }
  std::optional<bool> premultiplied() const { return premultiplied_; }
  /// The least size of a sheet that holds every frame.
  PixelSize extent() const { return extent_; }

 private:
  std::vector<AtlasFrame> frames_;
  std::unordered_map<std::string_view, const AtlasFrame*> by_name_;
  std::string picture_name_;
  std::optional<bool> premultiplied_;
  PixelSize extent_;
};

/// An atlas with its picture, in which every frame lies.
struct LoadedAtlas {
  std::shared_ptr<const Atlas> atlas;
  std::shared_ptr<const image::Picture> sheet;
  std::vector<File> files;  ///< The atlas's own, then its picture's.
};

/// Whether a parsed plist or JSON file means to be an atlas: it has `frames` at the top.
bool is_atlas(const spec::Document& document);

/// A plist or TexturePacker JSON, known by its bytes. `premultiplied` overrides what the files say of the picture.
/// Once the library holds both files, the cost does not depend on the number of frames.
LoadedAtlas load_atlas(Library& library, const std::filesystem::path& path,
                       std::optional<bool> premultiplied = std::nullopt);

}  // namespace offstage::assets
