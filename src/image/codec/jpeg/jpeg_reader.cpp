#include "image/codec/jpeg/jpeg_reader.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "image/codec/exif.hpp"
#include "image/codec/jpeg/jpeg_errors.hpp"
#include "image/codec/reading.hpp"
#include "image/color/color_profile.hpp"

namespace offstage::image {
namespace {

constexpr std::string_view no_end_marker = "the JPEG file has no end marker after its pixels";

/// One pass of libjpeg over a file. To libjpeg, missing and corrupt data are only warnings and it fills in grey, so
/// each warning is judged here as it comes.
class JpegFile {
 public:
  explicit JpegFile(ByteView file) : file_(file) {
    jpeg_.err = &errors_;
    jpeg_.client_data = this;
    errors_.emit_message = [](j_common_ptr jpeg, int level) {
      if (!static_cast<JpegFile*>(jpeg->client_data)->goes_on(level)) jpeg->err->error_exit(jpeg);
    };
    call([&] {
      jpeg_create_decompress(&jpeg_);
      jpeg_mem_src(&jpeg_, file.data(), file.size());
      for (const int marker : {exif_marker, profile_marker}) jpeg_set_marker_processor(&jpeg_, marker, take_segment);
      jpeg_read_header(&jpeg_, TRUE);
    });
  }

  PixelSize size() const { return checked_size("JPEG", jpeg_.image_width, jpeg_.image_height); }
  bool has_inks() const { return jpeg_.num_components == 4; }
  bool is_grey() const { return jpeg_.num_components == 1; }
  ByteView exif() const { return exif_; }

  /// Scans cannot hold those bytes, so a file without them is likely cut off.
  bool has_end_marker() const {
    return as_text({jpeg_.src->next_input_byte, jpeg_.src->bytes_in_buffer}).rfind("\xFF\xD9") !=
           std::string_view::npos;
  }

  /// Its parts, joined in order.
  Bytes profile(Warnings& warnings) const {
    Bytes profile;
    for (int number = 1; number <= profile_part_count_; ++number) {
      const ByteView part = profile_parts_[number];
      if (part.data() == nullptr) {
        warnings.push_back(unusable_colors("a part of its ICC profile is missing"));
        return {};
      }
      profile.insert(profile.end(), part.begin(), part.end());
    }
    return profile;
  }

  /// Inks come out with 255 for none, as Adobe's programs write them.
  StraightBitmap pixels(int reduction, Warnings& warnings) {
    jpeg_.scale_denom = reduction;
    jpeg_.out_color_space = has_inks() ? JCS_CMYK : JCS_EXT_RGBA;
    call([&] { jpeg_start_decompress(&jpeg_); });
    StraightBitmap bitmap({static_cast<int>(jpeg_.output_width), static_cast<int>(jpeg_.output_height)});
    std::vector<JSAMPROW> rows(jpeg_.output_height);
    for (int y = 0; y < bitmap.height(); ++y) rows[y] = reinterpret_cast<JSAMPROW>(bitmap.row(y).data());
    call([&] {
      for (JDIMENSION done = 0; done < rows.size();) {
        done += jpeg_read_scanlines(&jpeg_, &rows[done], jpeg_.output_height - done);
      }
    });
    check_scans();
    const bool ends_well = errors_.attempt([&] { jpeg_finish_decompress(&jpeg_); });
    if (!ends_well && errors_.msg_code == JWRN_EXTRANEOUS_DATA) fail();
    if (ran_out_ || !ends_well) warnings.emplace_back(no_end_marker);
    return bitmap;
  }

 private:
  static constexpr int exif_marker = JPEG_APP0 + 1;
  static constexpr int profile_marker = JPEG_APP0 + 2;

  template <class Calls>
  void call(const Calls& calls) {
    if (!errors_.attempt(calls)) fail();
  }

  [[noreturn]] void fail() {
    const std::string cause = errors_.cause();
    if (ran_out_) throw cut_off("JPEG");
    switch (errors_.msg_code) {
      case JTRC_SOS: throw bad_input("the JPEG file is over the limit of {} scans", limits::jpeg_scans);
      case JTRC_SOF: throw bad_input("this kind of JPEG file cannot be read: it is lossless");
      case JERR_SOF_UNSUPPORTED:
      case JERR_BAD_PRECISION:
      case JERR_CONVERSION_NOTIMPL:
      case JERR_FRACT_SAMPLE_NOTIMPL: throw bad_input("this kind of JPEG file cannot be read: {}", cause);
      default: throw damaged("JPEG", cause);
    }
  }

  /// Judges libjpeg's latest message: a warning if `level` is negative, and else a note of what it has read.
  bool goes_on(int level) {
    const int code = errors_.msg_code;
    const int first_value = errors_.msg_parm.i[0];  // NOLINT(*-union-access)
    if (level >= 0) {
      is_in_scan_ = code == JTRC_SOS_PARAMS || code == JTRC_RST;
      // Only libjpeg-turbo 3 reads a lossless frame, and it cannot reduce one.
      if (code == JTRC_SOF) return first_value != 0xC3 && first_value != 0xCB;
      return code != JTRC_SOS || jpeg_.input_scan_number < limits::jpeg_scans;
    }
    switch (code) {
      // Fields that some writers fill wrongly.
      case JWRN_ADOBE_XFORM:
      case JWRN_JFIF_MAJOR:
      case JWRN_NOT_SEQUENTIAL: return true;
      case JWRN_EXTRANEOUS_DATA: return !is_in_scan_ || is_padding(first_value);
      // libjpeg goes on with an end marker, and warns again if that leaves a Huffman scan short.
      case JWRN_JPEG_EOF: return !std::exchange(ran_out_, true) && jpeg_.input_scan_number > 0 && !jpeg_.arith_code;
      default: return false;
    }
  }

  /// Whether the bytes that a scan has left unread are one value repeated, up to the end marker. Others show that the
  /// decoder lost its place, or that zeros stand for the rest of a download.
  bool is_padding(std::size_t count) const {
    if (ran_out_ || errors_.msg_parm.i[1] != JPEG_EOI) return false;  // NOLINT(*-union-access)
    const ByteView read(file_.data(), jpeg_.src->next_input_byte);
    return count <= read.size() && std::ranges::count(read.last(count), read.back()) == std::ssize(read.last(count));
  }

  /// A file that ends between two scans gets no warning from libjpeg but that of its end.
  void check_scans() const {
    const auto is_rough = [](int missing_bits) { return missing_bits != 0; };
    for (int i = 0; i < jpeg_.num_components; ++i) {
      if (jpeg_.comp_info[i].quant_table == nullptr) {
        throw ran_out_ ? cut_off("JPEG") : damaged("JPEG", "pixels are missing");
      }
      if (ran_out_ && jpeg_.progressive_mode && std::ranges::any_of(jpeg_.coef_bits[i], is_rough))
        throw cut_off("JPEG");
    }
  }

  /// In place of `jpeg_save_markers`, whose time grows with the square of their number.
  static boolean take_segment(j_decompress_ptr jpeg) {
    JpegFile& self = *static_cast<JpegFile*>(jpeg->client_data);
    const ByteView rest(jpeg->src->next_input_byte, jpeg->src->bytes_in_buffer);
    const std::size_t length = rest.size() < 2 ? 2 : std::max(big_endian(rest.first(2)), 2U);
    self.is_in_scan_ = false;
    if (length <= rest.size()) self.note_segment(jpeg->unread_marker, rest.subspan(2, length - 2));
    jpeg->src->skip_input_data(jpeg, static_cast<long>(length));
    return TRUE;
  }

  void note_segment(int marker, ByteView data) {
    constexpr std::string_view profile_label{"ICC_PROFILE\0", 12};
    if (marker == exif_marker && exif_.empty() && as_text(data).starts_with(exif_label)) exif_ = data;
    if (marker != profile_marker || !as_text(data).starts_with(profile_label)) return;
    // Each part starts with its number and the count of parts.
    const ByteView part = data.subspan(profile_label.size());
    if (part.size() < 2) return;
    const int number = std::max<int>(part[0], 1);
    profile_part_count_ = std::max<int>({profile_part_count_, number, part[1]});
    if (profile_parts_[number].empty()) profile_parts_[number] = part.subspan(2);
  }

  ByteView file_;
  ByteView exif_;
  std::array<ByteView, 256> profile_parts_{};
  int profile_part_count_ = 0;
  bool is_in_scan_ = false;
  bool ran_out_ = false;
  JpegErrors errors_;
  jpeg_decompress_struct jpeg_{};
  std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner_{&jpeg_, jpeg_destroy_decompress};
};

}  // namespace

bool is_jpeg(ByteView file) { return as_text(file).starts_with("\xFF\xD8\xFF"); }

std::string jpeg_library_version() {
  constexpr int digits = LIBJPEG_TURBO_VERSION_NUMBER;
  return fmt::format("{}.{}.{}", digits / 1'000'000, digits / 1'000 % 1'000, digits % 1'000);
}

StoredPicture read_jpeg(ByteView file, Reading reading) {
  JpegFile jpeg(file);
  StoredPicture picture{.size = jpeg.size(),
                        .orientation = exif_orientation(jpeg.exif()),
                        .has_alpha = false,
                        .max_reduction = 8,
                        .is_grey = jpeg.is_grey()};
  picture.colors = {jpeg.profile(picture.warnings), exif_color_space(jpeg.exif())};
  if (reading.is_header_only && !jpeg.has_end_marker()) picture.warnings.emplace_back(no_end_marker);
  picture.bitmap = reading.is_header_only ? reading.bitmap({}) : jpeg.pixels(reading.reduction, picture.warnings);
  picture.libraries.insert(SystemLibrary::libjpeg);
  if (jpeg.has_inks()) {
    if (!picture.colors.profile.empty()) picture.libraries.insert(SystemLibrary::little_cms);
    convert_inks_to_srgb(picture.bitmap.pixels(), std::exchange(picture.colors, {}).profile, picture.warnings);
  }
  return picture;
}

}  // namespace offstage::image
