#include "jobs/run/early_decoder.hpp"

#include <exception>

#include "base/system/thread_start.hpp"

namespace offstage::jobs {
namespace {

/// A larger one may be shown reduced, or be why the scene is refused.
constexpr std::int64_t max_early_pixels = 1 << 21;

void try_decoding(const image::SharedPicture& picture) {
  try {
    picture->pixels();
  } catch (const std::exception&) {
    return;  // It comes again, and is told, if the picture is shown.
  }
}

}  // namespace

EarlyDecoder::EarlyDecoder(assets::Library& library, int spare_cores) : library_(library) {
  library.observe_pictures([this, spare_cores](const image::SharedPicture& picture) {
    if (std::ssize(threads_) >= spare_cores || picture->drawing() != nullptr || picture->size.area() > max_early_pixels)
      return;
    try {
      move_to_another_core(threads_.emplace_back(try_decoding, picture).native_handle());
    } catch (const std::system_error&) {
      return;  // Drawing decodes it.
    }
  });
}

}  // namespace offstage::jobs
