#pragma once

#include <memory>
#include <utility>

#include "animation/packing.hpp"
#include "animation/track.hpp"
#include "spec/codec.hpp"

namespace offstage::animation {

/// A track, and the range that its values are held to.
struct Motion {
  std::shared_ptr<const Track> track;
  spec::Range range;
};

/// A value of a scene, which may change with time.
template <class T>
class Animated {
 public:
  Animated() = default;
  Animated(T value) : value_(value) {}  // NOLINT(google-explicit-constructor): a constant is the usual case.
  explicit Animated(Motion motion) : motion_(std::make_shared<const Motion>(std::move(motion))) { value_ = at({}); }

  bool is_constant() const { return motion_ == nullptr; }
  /// The value if it is constant, else one that it has at the start.
  const T& initial() const { return value_; }

  T at(const Instant& when) const {
    return motion_ ? Packing<T>::unpack(motion_->track->at(when).data(), motion_->range) : value_;
  }

  /// From time 0: how far a speed has carried.
  T integral(const Instant& when) const {
    const Components sum = motion_ ? motion_->track->integral(when) : Packing<T>::pack(value_) * when.seconds;
    return Packing<T>::unpack(sum.data(), {.least = -HUGE_VAL, .most = HUGE_VAL});
  }

 private:
  T value_{};
  std::shared_ptr<const Motion> motion_;
};

/// What the code that reads tracks needs to know of a type.
struct Animatable {
  /// Reads a constant.
  Components (*read)(spec::Reader&, const spec::Value&, const spec::Range&);
  std::size_t width;
  bool jumps = false;                          ///< It has no values in between.
  const Animatable* element = nullptr;         ///< Of a list.
  const spec::Range* element_range = nullptr;  ///< Where the type has its own.
};

template <class T>
const Animatable& animatable() {
  static const Animatable type = [] {
    Animatable made{[](spec::Reader& reader, const spec::Value& value, const spec::Range& range) {
                      T constant{};
                      spec::read(reader, value, constant, range);
                      return Packing<T>::pack(constant);
                    },
                    Packing<T>::width};
    if constexpr (requires { Packing<T>::jumps; }) made.jumps = Packing<T>::jumps;
    if constexpr (requires { typename Packing<T>::Element; })
      made.element = &animatable<typename Packing<T>::Element>();
    if constexpr (requires { Packing<T>::element_range; }) made.element_range = &Packing<T>::element_range;
    return made;
  }();
  return type;
}

/// Whether `value` is written as something that changes, whole or in one of its elements.
bool is_animation(const spec::Value& value);
/// Null if it fails.
std::shared_ptr<const Track> read_track(spec::Reader& reader, const spec::Value& value, const spec::Range& range,
                                        const Animatable& type);
spec::Form animated_form(spec::Schema& schema, const spec::Form& constant);

}  // namespace offstage::animation

namespace offstage {

using animation::Animated;
using animation::Instant;

template <class T>
struct spec::Codec<Animated<T>> {
  static void read(Reader& reader, const Value& value, const Range& range, Animated<T>& result) {
    if (!animation::is_animation(value)) {
      T constant = result.initial();
      Codec<T>::read(reader, value, range, constant);
      result = constant;
    } else if (auto track = animation::read_track(reader, value, range, animation::animatable<T>())) {
      result = Animated<T>(animation::Motion{std::move(track), range});
    }
  }
  static Form form(Schema& schema, const Range& range) {
    return animation::animated_form(schema, Codec<T>::form(schema, range));
  }
  static Value write(const Animated<T>& value) { return spec::write(value.initial()); }
};

}  // namespace offstage
