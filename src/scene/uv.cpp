#include "scene/uv.hpp"

#include <cmath>

namespace offstage::scene {

draw::UvMap Uv::at(const Instant& when, Vec2 box) const {
  constexpr Vec2 middle{0.5, 0.5};
  Affine turn;
  if (const double degrees = rotation.at(when); degrees != 0) {
    const Vec2 aspect = box.x > 0 && box.y > 0 ? Vec2{box.x / box.y, 1} : Vec2{1, 1};
    turn = Affine::translation(middle) * Affine::scaling(Vec2{1, 1} / aspect) * Affine::rotation(degrees) *
           Affine::scaling(aspect) * Affine::translation(-middle);
  }
  Vec2 shift = offset.at(when) + speed.integral(when);
  if (wrap == draw::Wrap::repeat || wrap == draw::Wrap::mirror) {
    // Whole periods go here, in doubles, so that a late frame is as exact as an early one.
    const double period = wrap == draw::Wrap::repeat ? 1 : 2;
    shift = {std::remainder(shift.x, period), std::remainder(shift.y, period)};
  }
  return {Affine::translation(shift) * Affine::scaling(scale.at(when)) * turn, wrap};
}

const spec::FieldTable<Uv>& Uv::table() {
  using spec::field;
  static const spec::FieldTable<Uv> table(
      "UV",
      "The point (u, v) of the box, from 0 to 1 rightwards and downwards, is turned about the box's centre, and then "
      "shows the source at (u, v) × scale + offset + speed × time.",
      {field<&Uv::offset>("offset", "Added to the lookup; 1 is the whole source"),
       field<&Uv::speed>("speed", "Offset gained each second. An animated one is integrated"),
       field<&Uv::scale>("scale", "How many times the source fits in the box"),
       field<&Uv::rotation>("rotation", "Degrees by which the lookup is turned, clockwise"),
       field<&Uv::wrap>("wrap", "What lies outside the source")});
  return table;
}

}  // namespace offstage::scene
