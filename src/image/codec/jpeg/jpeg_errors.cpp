#include "image/codec/jpeg/jpeg_errors.hpp"

#include <array>
#include <new>

namespace offstage::image {

JpegErrors::JpegErrors() : jpeg_error_mgr{} {
  jpeg_std_error(this);
  output_message = [](j_common_ptr) {};
  // An exception cannot be trusted to pass through C.
  error_exit = [](j_common_ptr jpeg) {
    std::longjmp(static_cast<JpegErrors*>(jpeg->err)->way_out_, 1);  // NOLINT
  };
}

std::string JpegErrors::cause() {
  if (msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
  jpeg_common_struct owner{};
  owner.err = this;
  std::array<char, JMSG_LENGTH_MAX> words{};
  format_message(&owner, words.data());
  return words.data();
}

}  // namespace offstage::image
