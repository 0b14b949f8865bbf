#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "image/codec/thumbnail.hpp"
#include "jobs/plan/plan.hpp"
#include "jobs/render.hpp"

namespace offstage::jobs {

/// Makes the pictures that need no renderer: those of picture files and of atlas frames. Any thread may use it.
class StillMaker {
 public:
  /// What one worker keeps while it makes the sizes of one subject, so that it is decoded once.
  struct Source {
    Digest digest;  ///< Of a picture file, if the run is incremental.
    std::optional<image::Thumbnailer> thumbnailer;
    image::SharedPicture picture;

    const image::Warnings& warnings() const { return thumbnailer ? thumbnailer->warnings() : picture->warnings; }
  };

  /// The references outlive it.
  StillMaker(const Batch& batch, const RenderRequest& request, int workers)
      : batch_(batch), request_(request), workers_(workers) {}

  /// `source` is empty, or is as an earlier task of the same subject left it.
  std::shared_ptr<const image::Pixels> make(const Task& task, Source& source);

 private:
  void open(const Task& task, Source& source);
  image::SharedPicture shared_picture(std::int64_t subject);

  const Batch& batch_;
  const RenderRequest& request_;
  int workers_;

  std::mutex mutex_;  ///< Guards what follows.
  /// The latest animations, by subject, so that each frame is made from the one before it.
  std::map<std::int64_t, image::SharedPicture> playing_;
};

}  // namespace offstage::jobs
