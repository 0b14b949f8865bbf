#pragma once

#include <memory>
#include <utility>

#include "base/digest.hpp"
#include "base/system/system_library.hpp"
#include "image/bitmap.hpp"
#include "image/codec/warnings.hpp"
#include "image/resize.hpp"

namespace offstage::image {

class Animation;
class Drawing;

/// What is known of a picture before any pixel is decoded.
struct PictureInfo {
  PixelSize size;
  Digest digest;                ///< Equal digests mean equal pixels.
  bool has_alpha = true;        ///< If so, its pixels may be opaque all the same.
  int max_reduction = 1;        ///< It can be decoded up to this many times smaller, which is quicker.
  Warnings warnings{};          ///< Of the file that it is read from.
  SystemLibraries libraries{};  ///< That read it.
};

/// Pixels that no longer change.
struct Pixels {
  explicit Pixels(Bitmap own);
  Pixels(Bitmap own, bool is_opaque) : bitmap(std::move(own)), opaque(is_opaque) {}

  Bitmap bitmap;
  bool opaque;
};

/// Shared by all that show it, on any thread. Its pixels may be decoded only when they are asked for, and that fails
/// as bad input in its file.
class Picture : public PictureInfo {
 public:
  explicit Picture(PictureInfo info) : PictureInfo(std::move(info)) {}
  Picture(const Picture&) = delete;
  Picture& operator=(const Picture&) = delete;
  virtual ~Picture() = default;

  virtual std::shared_ptr<const Pixels> pixels() const = 0;
  /// The result is a function of `level` alone.
  virtual std::shared_ptr<const Pixels> level(const Level& level, ThreadPool* pool) const;
  /// Null unless it is made of shapes. A level of such a picture may have any size.
  virtual const Drawing* drawing() const { return nullptr; }
  /// Null unless it has several frames. The picture itself is then the first.
  virtual const Animation* animation() const { return nullptr; }

  bool is_opaque() const { return !has_alpha || pixels()->opaque; }
  /// Meets any damage that drawing it would, at the least cost.
  void check() const { level(Level::of(PixelRect::of(size), {1, 1}), nullptr); }
};

using SharedPicture = std::shared_ptr<const Picture>;

SharedPicture picture_of(Bitmap bitmap, const Digest& digest);
/// Its digest comes from its pixels.
SharedPicture picture_of(Bitmap bitmap);

}  // namespace offstage::image
