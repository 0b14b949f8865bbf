#pragma once

#include <utility>

#include "base/error.hpp"
#include "draw/shader_code.hpp"

namespace offstage::scene {

/// A scene could not be loaded. Compiling the shaders that were found in it may tell of more mistakes.
class LoadError final : public Error {
 public:
  LoadError(const Error& cause, draw::ShaderCodes shaders) : Error(cause), shaders_(std::move(shaders)) {}

  const draw::ShaderCodes& shaders() const { return shaders_; }

 private:
  draw::ShaderCodes shaders_;
};

}  // namespace offstage::scene
