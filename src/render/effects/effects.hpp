#pragma once

#include <span>

#include "render/bounds.hpp"
#include "render/tools.hpp"

namespace offstage::render {

/// What a list of passes starts from.
class PassInput {
 public:
  /// The pixels of `area`, in the space that `view` takes frame space to. The result's area may be smaller.
  virtual Surface draw(const Affine& view, const PixelRect& area) const = 0;
  /// Likewise the owner's own box, grown as CSS grows it for a shadow, which leaves square corners square. It may be
  /// nothing.
  virtual Surface square_corners(double /*growth*/, const Affine& /*view*/, const PixelRect& /*area*/) const {
    return {};
  }

 protected:
  ~PassInput() = default;
};

/// Runs one owner's passes. Each asks the one before it for just the pixels that it needs, in whichever space suits
/// it: the target's if that will do, and otherwise one that lies along the owner's axes.
class Effects {
 public:
  struct Owner {
    PixelMap frame;  ///< Between the owner's space and frame space.
    Extent extent;
    const Canvas* behind = nullptr;  ///< Set for a backdrop, whose clamped blurs repeat the edge of this, not the box.
  };

  Effects(Tools& tools, const PassInput& input, const Owner& owner)
      : tools_(tools), graphics_(tools.graphics), input_(input), owner_(owner) {}

  using Passes = std::span<const draw::Pass>;

  /// The result is the caller's to change, and its area lies inside `area`.
  Surface run(Passes passes, const Affine& view, const PixelRect& area) const;

 private:
  /// Pixels that are wanted of a pass.
  struct Request {
    Passes before;
    Affine view;
    PixelMap owner;  ///< Between the owner's space and these pixels.
    PixelRect area;
  };

  Surface apply(const draw::Blur& blur, const Request& request) const;
  Surface apply(const draw::Lookup& lookup, const Request& request) const;
  Surface apply(const draw::ColorMatrix& matrix, const Request& request) const;

  // These two are in shadow.cpp.
  Surface apply(const draw::Shadow& shadow, const Request& request) const;
  Surface spread(const draw::Shadow& shadow, const Request& request, Surface caster) const;

  // This is in perspective.cpp.
  Surface apply(const draw::Perspective& perspective, const Request& request) const;

  // These two are in shader.cpp.
  Surface apply(const draw::Shader& shader, const Request& request) const;
  Surface effect_source(const Request& request, const Rect& reached, ShaderCall& call) const;

  Surface blur_in_place(const draw::Blur& blur, const Request& request) const;
  Surface blur_inside_box(Vec2 sigma, const Request& request) const;
  Surface blur_aside(const draw::Blur& blur, const Request& request, Vec2 coarseness) const;
  Vec2 pixels_of_box(const Request& request) const;
  Surface lookup_source(const Request& request, Vec2 rate) const;

  /// How far a blur spreads along each axis of the pixels.
  static Vec2 pixel_sigma(Vec2 sigma, const Affine& to_pixels);
  /// Whether the blur is one along the pixels' rows and then one along their columns.
  static bool is_separable(Vec2 sigma, const Affine& to_pixels);
  static Rect read_by_blur(const PixelRect& area, Vec2 sigma);
  /// Whether `needed` is out of all proportion to the `area` that is wanted.
  static bool is_excessive(const Rect& needed, const PixelRect& area);
  /// The pixels, near enough, of one of the owner's units, changed a little to make the box whole pixels.
  static Vec2 density_of(const Affine& to_pixels, const Rect& box, Vec2 coarseness);

  Surface input(const Request& request, const PixelRect& area) const;
  Rect input_bounds(const Request& request) const;
  Affine view_for(const Affine& owner_to_pixels) const { return owner_to_pixels * owner_.frame.to_item; }

  Tools& tools_;
  Graphics& graphics_;
  const PassInput& input_;
  const Owner& owner_;
};

}  // namespace offstage::render
