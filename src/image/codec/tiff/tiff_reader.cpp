#include "image/codec/tiff/tiff_reader.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>
#include <vector>

#include "base/limits.hpp"
#include "image/codec/exif.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/samples.hpp"
#include "image/codec/tiff/tiff_file.hpp"
#include "image/color/cie_colors.hpp"
#include "image/color/color_profile.hpp"

// libtiff's own conversion to RGBA premultiplies, and knows no CMYK profile, so it is only the last resort.
namespace offstage::image {
namespace {

/// Four inks and alpha.
constexpr int max_tiff_channels = 5;

/// How the first page holds its pixels.
struct TiffLayout {
  PixelSize size;
  PixelSize block;  ///< A strip or a tile.
  bool tiled = false;
  bool planar = false;
  int photometric = 0;
  int depth = 0;
  int samples = 0;
  int colors = 0;  ///< How many of the samples are colour, or 0 if libtiff must convert them.
  bool has_alpha = false;
  bool premultiplied = false;
  std::vector<Rgba8> palette;

  int channels() const { return colors + (has_alpha ? 1 : 0); }
  bool has_inks() const { return colors == 4; }
  bool is_lab() const { return photometric == PHOTOMETRIC_CIELAB || photometric == PHOTOMETRIC_ICCLAB; }
  std::size_t row_bytes() const {
    return (static_cast<std::size_t>(block.width) * (planar ? 1 : samples) * depth + 7) / 8;
  }
};

template <class Level>
Level share_as_level(unsigned part, unsigned whole) {
  constexpr unsigned top = std::numeric_limits<Level>::max();
  return whole == 0 ? 0 : static_cast<Level>((std::min(part, whole) * top + whole / 2) / whole);
}

int tiff_color_samples(int photometric, int samples) {
  switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_PALETTE: return 1;
    case PHOTOMETRIC_RGB: return 3;
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB: return samples < 3 ? 1 : 3;
    case PHOTOMETRIC_SEPARATED: return 4;
    default: return 0;
  }
}

std::vector<Rgba8> tiff_palette(const TiffFile& file, int depth) {
  std::uint16_t* red = nullptr;
  std::uint16_t* green = nullptr;
  std::uint16_t* blue = nullptr;
  if (libtiff().TIFFGetFieldDefaulted(file.handle(), TIFFTAG_COLORMAP, &red, &green, &blue) == 0) {
    throw damaged("TIFF", "it has no palette");
  }
  std::vector<Rgba8> palette(std::size_t{1} << depth);
  // Programs widen a level by 257 or by 256, and some old ones not at all.
  unsigned bits = 0;
  for (std::size_t i = 0; i < palette.size(); ++i) bits |= red[i] | green[i] | blue[i];
  const auto level = [&](unsigned value) { return static_cast<std::uint8_t>(bits > 255 ? value >> 8 : value); };
  for (std::size_t i = 0; i < palette.size(); ++i) palette[i] = {level(red[i]), level(green[i]), level(blue[i]), 255};
  return palette;
}

void read_tiff_samples(const TiffFile& file, TiffLayout& tiff) {
  if (file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_UINT || tiff.depth > 16 ||
      !std::has_single_bit(static_cast<unsigned>(tiff.depth))) {
    throw bad_input(
        "this kind of TIFF file cannot be read: samples must be unsigned integers of 1, 2, 4, 8 or 16 bits");
  }
  if (tiff.is_lab() && tiff.depth < 8) throw damaged("TIFF", "its Lab samples have too few bits");
  if (tiff.samples < tiff.colors) throw damaged("TIFF", "its pixels have too few samples");
  std::uint16_t count = 0;
  std::uint16_t* extras = nullptr;
  libtiff().TIFFGetFieldDefaulted(file.handle(), TIFFTAG_EXTRASAMPLES, &count, &extras);
  if (count > 0 && tiff.samples > tiff.colors) {
    tiff.has_alpha = extras[0] != EXTRASAMPLE_UNSPECIFIED || file.has_unnamed_samples();
    tiff.premultiplied = extras[0] == EXTRASAMPLE_ASSOCALPHA;
  }
  if (tiff.photometric == PHOTOMETRIC_PALETTE) tiff.palette = tiff_palette(file, tiff.depth);
}

TiffLayout read_tiff_layout(const TiffFile& file) {
  const auto number = [&](std::uint32_t tag) { return file.field<std::uint32_t>(tag); };
  TiffLayout tiff;
  tiff.size = checked_size("TIFF", number(TIFFTAG_IMAGEWIDTH), number(TIFFTAG_IMAGELENGTH));
  tiff.tiled = libtiff().TIFFIsTiled(file.handle()) != 0;
  tiff.block = tiff.tiled ? checked_size("TIFF", number(TIFFTAG_TILEWIDTH), number(TIFFTAG_TILELENGTH))
                          : checked_size("TIFF", tiff.size.width,
                                         std::min<std::int64_t>(number(TIFFTAG_ROWSPERSTRIP), tiff.size.height));
  tiff.planar = file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  tiff.depth = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  tiff.samples = file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  tiff.photometric =
      file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, tiff.samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  if (tiff.photometric == PHOTOMETRIC_YCBCR && !tiff.planar &&
      file.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
    libtiff().TIFFSetField(file.handle(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    tiff.photometric = PHOTOMETRIC_RGB;
  }
  if (tiff.row_bytes() > limits::tiff_block_bytes / tiff.block.height) {
    throw bad_input("a strip or tile of the TIFF file has {} bytes, over the limit of {}",
                    tiff.row_bytes() * tiff.block.height, limits::tiff_block_bytes);
  }
  tiff.colors = tiff_color_samples(tiff.photometric, tiff.samples);
  if (tiff.colors > 0) read_tiff_samples(file, tiff);
  return tiff;
}

/// One strip or tile at a time, with the planes that are needed.
class TiffBlock {
 public:
  explicit TiffBlock(const TiffLayout& tiff)
      : tiff_(&tiff),
        planes_(tiff.planar ? tiff.channels() : 1),
        row_bytes_(tiff.row_bytes()),
        plane_bytes_(row_bytes_ * tiff.block.height) {}

  void read(const TiffFile& file, const PixelRect& place) {
    const LibTiff& library = libtiff();
    const auto wanted = static_cast<tmsize_t>(tiff_->tiled ? plane_bytes_ : row_bytes_ * place.height);
    TIFF* handle = file.handle();
    for (int plane = 0; plane < planes_; ++plane) {
      const auto sample = static_cast<std::uint16_t>(plane);
      const std::uint32_t index = tiff_->tiled ? library.TIFFComputeTile(handle, place.x, place.y, 0, sample)
                                               : library.TIFFComputeStrip(handle, place.y, sample);
      const auto decode = tiff_->tiled ? library.TIFFReadEncodedTile : library.TIFFReadEncodedStrip;
      file.check(decode(handle, index, &bytes_[plane * plane_bytes_], wanted) == wanted);
    }
  }

  /// Inks come out with 255 for none, and their alpha goes to `ink_alphas`.
  void expand_row(int y, std::span<Rgba8> pixels, std::uint8_t* ink_alphas) const {
    const TiffLayout& tiff = *tiff_;
    const std::uint8_t* row = &bytes_[y * row_bytes_];
    if (tiff.photometric == PHOTOMETRIC_RGB && tiff.samples == 3 && tiff.depth == 8 && !tiff.planar) {
      add_alpha(row, pixels, best_simd());
      return;
    }
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      const std::array<std::uint8_t, max_tiff_channels> level = levels<std::uint8_t>(row, x);
      const std::uint8_t alpha = level.back();
      if (!tiff.palette.empty()) {
        pixels[x] = tiff.palette[sample(row, x, 0)];
        pixels[x].alpha = alpha;
      } else if (tiff.is_lab()) {
        pixels[x] = lab_pixel(row, x);
        pixels[x].alpha = alpha;
      } else if (tiff.colors == 1) {
        pixels[x] = {level[0], level[0], level[0], alpha};
      } else {
        pixels[x] = {level[0], level[1], level[2], tiff.has_inks() ? level[3] : alpha};
      }
      if (ink_alphas != nullptr) ink_alphas[x] = alpha;
    }
  }

  void expand_row(int y, std::span<Rgba16> pixels) const {
    const std::size_t step = tiff_->colors == 1 ? 0 : 1;
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      const auto level = levels<std::uint16_t>(&bytes_[y * row_bytes_], x);
      pixels[x] = {level[0], level[step], level[2 * step], level.back()};
    }
  }

 private:
  unsigned sample(const std::uint8_t* row, std::size_t x, int channel) const {
    const int depth = tiff_->depth;
    const std::size_t bit = (tiff_->planar ? x : x * tiff_->samples + channel) * depth;
    const std::uint8_t* at = row + (tiff_->planar ? channel * plane_bytes_ : 0) + bit / 8;
    if (depth < 16) return *at >> (8 - depth - bit % 8) & ((1U << depth) - 1);
    std::uint16_t value = 0;
    std::memcpy(&value, at, sizeof value);
    return value;
  }

  /// TIFF's own Lab has signed a and b. ICC's has them offset by a half, and with 16 bits its white is 0xFF00.
  Rgba8 lab_pixel(const std::uint8_t* row, std::size_t x) const {
    const bool is_icc = tiff_->photometric == PHOTOMETRIC_ICCLAB;
    const unsigned half = 1U << (tiff_->depth - 1);
    const auto axis = [&](int channel) {
      if (tiff_->colors == 1) return 0.0F;
      return 128 * (static_cast<float>(sample(row, x, channel) ^ (is_icc ? 0 : half)) / static_cast<float>(half) - 1);
    };
    const unsigned white = is_icc && tiff_->depth == 16 ? 0xFF00 : 2 * half - 1;
    return srgb_of_lab(100 * static_cast<float>(sample(row, x, 0)) / static_cast<float>(white), axis(1), axis(2));
  }

  /// Straight colours first, and alpha last.
  template <class Level>
  std::array<Level, max_tiff_channels> levels(const std::uint8_t* row, std::size_t x) const {
    const unsigned max = (1U << tiff_->depth) - 1;
    const unsigned alpha = tiff_->has_alpha ? sample(row, x, tiff_->colors) : max;
    const bool inverted = tiff_->has_inks() || tiff_->photometric == PHOTOMETRIC_MINISWHITE;
    std::array<Level, max_tiff_channels> result{};
    for (int c = 0; c < tiff_->colors; ++c) {
      const auto level = share_as_level<Level>(sample(row, x, c), tiff_->premultiplied ? alpha : max);
      result[c] = inverted ? static_cast<Level>(~level) : level;
    }
    result.back() = share_as_level<Level>(alpha, max);
    return result;
  }

  const TiffLayout* tiff_;
  int planes_;
  std::size_t row_bytes_;
  std::size_t plane_bytes_;
  std::unique_ptr<std::uint8_t[]> bytes_ = std::make_unique_for_overwrite<std::uint8_t[]>(plane_bytes_ * planes_);
};

/// Gives `take` each row of each block, with the index of its first pixel in the picture, and its width.
template <class Take>
void read_tiff_rows(const TiffFile& file, const TiffLayout& tiff, const Take& take) {
  const auto [width, height] = tiff.size;
  TiffBlock block(tiff);
  for (int top = 0; top < height; top += tiff.block.height) {
    for (int left = 0; left < width; left += tiff.block.width) {
      const PixelRect place{left, top, std::min(tiff.block.width, width - left),
                            std::min(tiff.block.height, height - top)};
      block.read(file, place);
      for (int y = 0; y < place.height; ++y) {
        take(block, y, static_cast<std::size_t>(top + y) * width + left, place.width);
      }
    }
  }
}

void read_tiff_blocks(const TiffFile& file, const TiffLayout& tiff, Reading reading, StoredPicture& picture) {
  const std::span<Rgba8> pixels = picture.bitmap.pixels();
  Bytes ink_alphas(tiff.has_inks() && tiff.has_alpha ? pixels.size() : 0);
  const auto take = [&](const TiffBlock& block, int y, std::size_t first, int width) {
    block.expand_row(y, pixels.subspan(first, width), ink_alphas.empty() ? nullptr : &ink_alphas[first]);
  };
  if (!reading.is_header_only) read_tiff_rows(file, tiff, take);
  if (tiff.is_lab()) picture.colors = {};
  if (!tiff.has_inks()) return;
  convert_inks_to_srgb(pixels, std::exchange(picture.colors, {}).profile, picture.warnings);
  for (std::size_t i = 0; i < ink_alphas.size(); ++i) pixels[i].alpha = ink_alphas[i];
}

/// For YCbCr and the like.
void read_tiff_converted(const TiffFile& file, StraightBitmap& bitmap) {
  const auto words = std::make_unique_for_overwrite<std::uint32_t[]>(bitmap.pixels().size());
  // Asking for the file's own orientation leaves the rows as they are stored.
  file.check(libtiff().TIFFReadRGBAImageOriented(file.handle(), bitmap.width(), bitmap.height(), words.get(),
                                                 file.field<std::uint16_t>(TIFFTAG_ORIENTATION), 1) != 0);
  std::transform(words.get(), words.get() + bitmap.pixels().size(), bitmap.pixels().begin(), [](std::uint32_t word) {
    const auto byte = [&](int index) { return static_cast<std::uint8_t>(word >> (8 * index)); };
    return Rgba8{byte(0), byte(1), byte(2), byte(3)};
  });
}

Bytes tiff_profile(const TiffFile& file) {
  std::uint32_t size = 0;
  std::uint8_t* bytes = nullptr;
  if (libtiff().TIFFGetFieldDefaulted(file.handle(), TIFFTAG_ICCPROFILE, &size, &bytes) == 0) return {};
  return {bytes, bytes + size};
}

}  // namespace

bool is_tiff(ByteView file) {
  using namespace std::string_view_literals;
  const std::string_view start = as_text(file).substr(0, 4);
  return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

StoredPicture read_tiff(ByteView file, Reading reading) {
  TiffFile opened(file);
  const TiffLayout tiff = read_tiff_layout(opened);
  StoredPicture picture{tiff.size,
                        reading.bitmap(tiff.size),
                        Orientation::numbered(opened.field<std::uint16_t>(TIFFTAG_ORIENTATION)),
                        {tiff_profile(opened), exif_color_space(file)}};
  picture.libraries.insert(SystemLibrary::libtiff);
  if (!picture.colors.profile.empty()) picture.libraries.insert(SystemLibrary::little_cms);
  if (tiff.colors > 0) {
    read_tiff_blocks(opened, tiff, reading, picture);
  } else if (!reading.is_header_only) {
    read_tiff_converted(opened, picture.bitmap);
  }
  picture.is_grey = tiff.colors == 1 && tiff.palette.empty();
  picture.is_rounded =
      tiff.depth == 16 && tiff.colors > 0 && !tiff.has_inks() && !tiff.is_lab() && tiff.palette.empty();
  picture.has_more_frames = opened.check_other_pages();
  if (opened.dangles()) picture.warnings.emplace_back("a tag or a further page of the TIFF file lies past its end");
  return picture;
}

DeepPixels read_deep_tiff(ByteView file) {
  const TiffFile opened(file);
  const TiffLayout tiff = read_tiff_layout(opened);
  DeepPixels pixels(static_cast<std::size_t>(tiff.size.area()));
  read_tiff_rows(opened, tiff, [&](const TiffBlock& block, int y, std::size_t first, int width) {
    block.expand_row(y, std::span(pixels).subspan(first, width));
  });
  return pixels;
}

}  // namespace offstage::image
