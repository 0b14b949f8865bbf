#pragma once

#include <csetjmp>
#include <cstdio>
#include <string>

// These need <cstdio> before them, and this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace offstage::image {

/// libjpeg's error manager, which prints nothing and leaves the library by a long jump.
class JpegErrors : public jpeg_error_mgr {
 public:
  JpegErrors();

  /// False if libjpeg gave up, and `msg_code` then says why. `calls` must make nothing that has a destructor.
  template <class Calls>
  bool attempt(const Calls& calls) {
    if (setjmp(way_out_) != 0) return false;  // NOLINT(cert-err52-cpp,*-setjmp-*,*-array-to-pointer-decay)
    calls();
    return true;
  }

  /// The words of `msg_code`. A want of memory is thrown instead.
  std::string cause();

 private:
  std::jmp_buf way_out_{};
};

}  // namespace offstage::image
