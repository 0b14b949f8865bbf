#include "image/codec/png/png_reader.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "image/codec/exif.hpp"
#include "image/codec/png/apng_reader.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/png/png_colors.hpp"
#include "image/codec/png/png_filter.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/samples.hpp"

namespace offstage::image {
namespace {

using PngSamples = std::array<unsigned, 4>;

/// What the chunks say.
struct PngLayout {
  PixelSize size;
  int depth = 0;
  int channels = 0;
  bool indexed = false;
  bool interlaced = false;
  std::vector<Rgba8> palette;
  std::optional<PngSamples> clear_key;  ///< The one colour that is transparent.
  std::vector<PngChunk> chunks;
  std::vector<ByteView> data;
  ByteView exif;
  ColorTags colors;
  Warnings warnings;

  std::size_t row_bytes(int width) const { return (static_cast<std::size_t>(width) * channels * depth + 7) / 8; }
};

void read_png_header(const PngChunk& chunk, PngLayout& png) {
  if (chunk.type == "CgBI") throw bad_input("the PNG file is in Apple's private CgBI form: save it as a standard PNG");
  if (chunk.type != "IHDR" || chunk.data.size() != 13) throw damaged("PNG", "it has no header");
  const ByteView header = chunk.data;
  png.size = checked_size("PNG", big_endian(header.first(4)), big_endian(header.subspan(4, 4)));
  constexpr std::array channels_of_kind{1, 0, 3, 1, 2, 0, 4};
  const std::size_t kind = header[9];
  png.depth = header[8];
  png.channels = kind < channels_of_kind.size() ? channels_of_kind[kind] : 0;
  png.indexed = kind == 3;
  png.interlaced = header[12] == 1;
  const bool depth_fits =
      std::has_single_bit(header[8]) && png.depth <= (png.indexed ? 8 : 16) && (png.depth >= 8 || png.channels == 1);
  if (png.channels == 0 || !depth_fits || header[10] != 0 || header[11] != 0 || header[12] > 1) {
    throw damaged("PNG", "its header names no known kind of picture");
  }
}

void read_png_transparency(ByteView data, PngLayout& png) {
  if (png.indexed) {
    for (std::size_t i = 0; i < std::min(data.size(), png.palette.size()); ++i) png.palette[i].alpha = data[i];
  } else if (png.channels % 2 == 1) {
    const auto channels = static_cast<std::size_t>(png.channels);
    if (data.size() != 2 * channels) {
      png.warnings.emplace_back("its tRNS chunk has the wrong size, so no colour is transparent");
      return;
    }
    PngSamples key{};
    for (std::size_t i = 0; i < channels; ++i) key[i] = big_endian(data.subspan(2 * i, 2)) & ((1U << png.depth) - 1);
    png.clear_key = key;
  }
}

PngLayout read_png_layout(ByteView file) {
  PngLayout png;
  const std::vector<PngChunk>& chunks = png.chunks = read_png_chunks(file, &png.warnings);
  read_png_header(chunks.front(), png);
  ByteView transparency;
  std::size_t data_bytes = 0;
  for (const auto& [type, data] : std::span(chunks).subspan(1)) {
    if (type == "IDAT") {
      png.data.push_back(data);
      data_bytes += data.size();
    } else if (type == "PLTE") {
      for (std::size_t i = 0; i + 3 <= data.size(); i += 3)
        png.palette.push_back({data[i], data[i + 1], data[i + 2], 255});
    } else if (type == "tRNS") {
      transparency = data;
    } else if (type == "eXIf") {
      png.exif = data;
    } else if (type != "IEND" && type[0] <= 'Z') {
      throw damaged("PNG", fmt::format("it has a stray {} chunk", type));
    }
  }
  if (!transparency.empty()) read_png_transparency(transparency, png);
  png.colors = png_color_tags(chunks, png.warnings);
  if (png.row_bytes(png.size.width) * png.size.height > data_bytes * max_deflate_ratio) {
    throw damaged("PNG", "pixels are missing");
  }
  return png;
}

/// Inflates the IDAT chunks a strip at a time, so that the data stays in the CPU's cache.
class PngInflater {
 public:
  PngInflater(std::span<const ByteView> pieces, std::size_t longest_take)
      : pieces_(pieces), capacity_(longest_take + strip_bytes) {
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_ZLIB;
  }

  ByteView take(std::size_t count) {
    if (ready_.size() < count) refill();
    if (ready_.size() < count) throw damaged("PNG", "pixels are missing");
    const ByteView part = ready_.first(count);
    ready_ = ready_.subspan(count);
    return part;
  }

  /// Runs to the end of the stream, where its checksum is.
  void finish() {
    while (state_->block_state != ISAL_BLOCK_FINISH) {
      ready_ = {};
      refill();
    }
  }

 private:
  static constexpr std::size_t strip_bytes = std::size_t{256} * 1024;

  void refill() {
    if (!ready_.empty()) std::memmove(strip_.get(), ready_.data(), ready_.size());
    state_->next_out = strip_.get() + ready_.size();
    state_->avail_out = static_cast<std::uint32_t>(capacity_ - ready_.size());
    while (state_->avail_out > 0 && state_->block_state != ISAL_BLOCK_FINISH) inflate_some();
    ready_ = {strip_.get(), state_->next_out};
  }

  void inflate_some() {
    while (state_->avail_in == 0 && !pieces_.empty()) {
      // ISA-L only reads its input.
      state_->next_in = const_cast<std::uint8_t*>(pieces_.front().data());  // NOLINT(*-const-cast)
      state_->avail_in = static_cast<std::uint32_t>(pieces_.front().size());
      pieces_ = pieces_.subspan(1);
    }
    const int status = isal_inflate(state_.get());
    if (status == ISAL_INCORRECT_CHECKSUM) throw damaged("PNG", "the checksum of its pixels is wrong");
    if (status != ISAL_DECOMP_OK) throw damaged("PNG", "its compressed data is corrupt");
    const bool starved = state_->avail_in == 0 && pieces_.empty() && state_->avail_out > 0;
    if (starved && state_->block_state != ISAL_BLOCK_FINISH) throw damaged("PNG", "its compressed data ends early");
  }

  std::span<const ByteView> pieces_;
  std::size_t capacity_;
  std::unique_ptr<std::uint8_t[]> strip_ = std::make_unique_for_overwrite<std::uint8_t[]>(capacity_);
  std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
  ByteView ready_;
};

unsigned png_sample(ByteView row, std::size_t index, int depth) {
  if (depth == 8) return row[index];
  if (depth == 16) return big_endian(row.subspan(2 * index, 2));
  const std::size_t bit = index * depth;
  return row[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1);
}

template <class Pixel, class Level>
Pixel png_pixel(const PngLayout& png, ByteView row, std::size_t x) {
  constexpr Level top = std::numeric_limits<Level>::max();
  PngSamples samples{};
  for (int i = 0; i < png.channels; ++i) samples[i] = png_sample(row, x * png.channels + i, png.depth);
  const auto level = [&, max = (1U << png.depth) - 1](int channel) {
    return static_cast<Level>(max == top ? samples[channel] : (samples[channel] * top + max / 2) / max);
  };
  Level alpha = samples == png.clear_key ? 0 : top;
  if (png.channels % 2 == 0) alpha = level(png.channels - 1);
  if (png.channels >= 3) return {level(0), level(1), level(2), alpha};
  const Level grey = level(0);
  return {grey, grey, grey, alpha};
}

void expand_png_row(const PngLayout& png, ByteView row, std::span<Rgba8> pixels) {
  if (png.depth == 8 && png.channels == 4) {
    std::memcpy(pixels.data(), row.data(), row.size());
  } else if (png.depth == 8 && png.channels == 3 && !png.clear_key) {
    add_alpha(row.data(), pixels, best_simd());
  } else if (png.indexed) {
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      const unsigned index = png_sample(row, x, png.depth);
      if (index >= png.palette.size()) throw damaged("PNG", "a pixel's colour is not in the palette");
      pixels[x] = png.palette[index];
    }
  } else {
    for (std::size_t x = 0; x < pixels.size(); ++x) pixels[x] = png_pixel<Rgba8, std::uint8_t>(png, row, x);
  }
}

void expand_png_row(const PngLayout& png, ByteView row, std::span<Rgba16> pixels) {
  for (std::size_t x = 0; x < pixels.size(); ++x) pixels[x] = png_pixel<Rgba16, std::uint16_t>(png, row, x);
}

/// The pixels that one pass of a file holds.
struct PngLattice {
  int x = 0;
  int y = 0;
  int x_step = 1;
  int y_step = 1;
};

constexpr std::array<PngLattice, 7> adam7{
    {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}};

template <class Pixel>
void read_png_pass(const PngLayout& png, const PngLattice& lattice, PngInflater& inflater, std::span<Pixel> pixels) {
  const int width = (png.size.width - lattice.x + lattice.x_step - 1) / lattice.x_step;
  if (width == 0) return;
  RowPair rows;
  rows.reset(png.row_bytes(width), static_cast<int>(png.row_bytes(1)));
  std::vector<Pixel> sparse(lattice.x_step > 1 ? width : 0);
  for (int y = lattice.y; y < png.size.height; y += lattice.y_step) {
    const ByteView line = inflater.take(1 + rows.current().size());
    if (line[0] > static_cast<int>(PngFilter::paeth)) throw damaged("PNG", "a row has an unknown filter");
    unfilter_row(static_cast<PngFilter>(line[0]), &line[1], rows, best_simd());
    const std::span<Pixel> row = pixels.subspan(static_cast<std::size_t>(y) * png.size.width, png.size.width);
    expand_png_row(png, rows.current(), sparse.empty() ? row : std::span(sparse));
    for (std::size_t i = 0; i < sparse.size(); ++i) row[lattice.x + i * lattice.x_step] = sparse[i];
    rows.advance();
  }
}

template <class Pixel>
void read_png_pixels(const PngLayout& png, std::span<Pixel> pixels) {
  PngInflater inflater(png.data, 1 + png.row_bytes(png.size.width));
  if (png.interlaced) {
    for (const PngLattice& lattice : adam7) read_png_pass(png, lattice, inflater, pixels);
  } else {
    read_png_pass(png, {}, inflater, pixels);
  }
  inflater.finish();
}

PngFrameDecoder png_frame_decoder(const PngLayout& png) {
  const PngLayout kind{.depth = png.depth,
                       .channels = png.channels,
                       .indexed = png.indexed,
                       .interlaced = png.interlaced,
                       .palette = png.palette,
                       .clear_key = png.clear_key};
  return [kind](PixelSize size, std::span<const ByteView> data) {
    PngLayout frame = kind;
    frame.size = size;
    frame.data.assign(data.begin(), data.end());
    StraightBitmap patch(size);
    read_png_pixels(frame, patch.pixels());
    return patch;
  };
}

}  // namespace

StoredPicture read_png(ByteView file, Reading reading) {
  const PngLayout png = read_png_layout(file);
  const std::shared_ptr<const Reel> reel = apng_reel(png.chunks, png.size, png_frame_decoder(png));
  StraightBitmap bitmap = reading.bitmap(png.size);
  if (!reading.is_header_only) read_png_pixels(png, bitmap.pixels());
  const bool has_clear_entry = std::ranges::any_of(png.palette, [](Rgba8 entry) { return entry.alpha < 255; });
  return {.size = png.size,
          .bitmap = std::move(bitmap),
          .orientation = exif_orientation(png.exif),
          .colors = png.colors,
          .has_alpha = png.channels % 2 == 0 || png.clear_key || has_clear_entry || reel,
          .is_grey = png.channels < 3 && !png.indexed,
          .is_rounded = png.depth == 16,
          .has_more_frames = reel != nullptr,
          .reel = reel,
          .warnings = png.warnings};
}

DeepPixels read_deep_png(ByteView file) {
  const PngLayout png = read_png_layout(file);
  DeepPixels pixels(static_cast<std::size_t>(png.size.area()));
  read_png_pixels(png, std::span(pixels));
  return pixels;
}

}  // namespace offstage::image
