#include "assets/pictures/svg_picture.hpp"

#include <algorithm>
#include <cmath>

#include "assets/cache.hpp"
#include "assets/pictures/picture.hpp"
#include "assets/pictures/svg_text.hpp"
#include "image/alpha.hpp"
#include "image/drawing.hpp"
#include "image/svg/svg.hpp"

namespace offstage::assets {
namespace {

/// An SVG with all that it needs.
struct WholeSvg {
  WholeSvg(Library& library, ByteView file, const std::filesystem::path& folder)
      : svg(file,
            [&](const std::filesystem::path& name) {
              Loaded<Bytes> loaded = load_bytes(library, folder / name);
              if (std::ranges::count(files, loaded.file.path, &File::path) == 0)
                files.push_back(std::move(loaded.file));
              return loaded.content;
            }),
        fonts(choose_svg_fonts(library, svg.text())) {
    const auto whole = [](double side) { return static_cast<int>(std::max(1.0, std::round(side))); };
    Hasher digest;
    digest.add(Digest::of(file));
    for (const File& each : files) digest.add(each.digest);
    for (const image::SvgFont& font : fonts.fonts) digest.add(font.digest);
    info = {.size = {whole(svg.size().x), whole(svg.size().y)},
            .digest = digest.digest(),
            .warnings = svg.warnings(),
            .libraries = {SystemLibrary::librsvg}};
    info.warnings.insert(info.warnings.end(), fonts.warnings.begin(), fonts.warnings.end());
    if (!fonts.fonts.empty()) info.libraries.insert({SystemLibrary::pango, SystemLibrary::harfbuzz});
  }

  std::vector<File> files;
  image::Svg svg;
  SvgFonts fonts;
  image::PictureInfo info;
};

image::PictureInfo recolored(image::PictureInfo info, const std::optional<Color>& color) {
  if (color)
    info.digest =
        Hasher().add(info.digest).add(color->red).add(color->green).add(color->blue).add(color->alpha).digest();
  return info;
}

class SvgPicture final : public image::Drawing {
 public:
  SvgPicture(std::shared_ptr<const WholeSvg> whole, std::optional<Color> color, Place place,
             std::shared_ptr<PixelCache> cache)
      : Drawing(recolored(whole->info, color)),
        whole_(std::move(whole)),
        color_(color),
        place_(std::move(place)),
        cache_(std::move(cache)) {}

  const WholeSvg& whole() const { return *whole_; }

  Vec2 exact_size() const override { return whole_->svg.size(); }

  std::shared_ptr<const image::Pixels> drawn(const Affine& to_pixels, PixelSize room) const override {
    try {
      return cached_pixels(cache_->shown, key_of(to_pixels, room), [&] {
        return std::make_shared<const image::Pixels>(whole_->svg.draw(to_pixels, room, color_, whole_->fonts.fonts));
      });
    } catch (const Error& error) {
      throw error.at(place_);
    }
  }

  image::SharedPicture in_color(const Color& color) const override {
    return std::make_shared<const SvgPicture>(whole_, color, place_, cache_);
  }

 private:
  std::shared_ptr<const WholeSvg> whole_;
  std::optional<Color> color_;
  Place place_;
  std::shared_ptr<PixelCache> cache_;
};

/// Reading each again also holds it to the root, and tells the library's observer.
bool is_current(Library& library, const WholeSvg& whole) {
  const auto is_same = [&](const File& file, Owner owner) {
    return load_bytes(library, file.path, owner).file.digest == file.digest;
  };
  try {
    return std::ranges::all_of(whole.files, [&](const File& file) { return is_same(file, Owner::user); }) &&
           std::ranges::all_of(whole.fonts.installed, [&](const File& file) { return is_same(file, Owner::machine); });
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Loaded<image::Picture> load_svg(Library& library, const std::filesystem::path& path) {
  bool is_fresh = false;
  const auto read = [&](ByteView bytes, const Digest& /*digest*/) {
    is_fresh = true;
    return Library::Decoded{std::make_shared<const WholeSvg>(library, bytes, path.parent_path()), 2 * bytes.size()};
  };
  // The library knows only when the SVG itself changes. Each state of the other files has a recipe of its own.
  for (int state = 0;; ++state) {
    const Loaded<WholeSvg> loaded =
        library.load<WholeSvg>(path, fmt::format("svg {} {}", state, path.parent_path().native()), read);
    if (!is_fresh && !is_current(library, *loaded.content)) continue;
    return {std::make_shared<const SvgPicture>(loaded.content, std::nullopt, Place{.file = path.string()},
                                               library.pixels()),
            loaded.file};
  }
}

image::SharedPicture embedded_svg(Library& library, ByteView file, const std::filesystem::path& folder,
                                  const Place& place) {
  return std::make_shared<const SvgPicture>(std::make_shared<const WholeSvg>(library, file, folder), std::nullopt,
                                            place, library.pixels());
}

image::StraightBitmap svg_pixels(ByteView file, const std::filesystem::path& path, const Options& options,
                                 image::Warnings& warnings) {
  Library library(0, options);
  const image::SharedPicture picture = embedded_svg(library, file, path.parent_path(), {});
  warnings = picture->warnings;
  return image::unpremultiplied(picture->pixels()->bitmap.copy());
}

std::vector<File> files_within(const image::Picture& picture) {
  const auto* const svg = dynamic_cast<const SvgPicture*>(&picture);
  if (svg == nullptr) return {};
  std::vector<File> files = svg->whole().files;
  files.insert(files.end(), svg->whole().fonts.installed.begin(), svg->whole().fonts.installed.end());
  return files;
}

}  // namespace offstage::assets
