#pragma once

#include <map>
#include <string>

#include "base/digest.hpp"
#include "base/system/system_library.hpp"
#include "render/choice.hpp"

/// What a machine adds to a picture: its libraries, and its GL driver if GL draws.
namespace offstage::jobs {

/// By name. It opens them, and leaves out any that is not installed.
std::map<std::string, std::string> versions_of(const SystemLibraries& libraries);

/// Changes with anything but the input and the options that may change a file's bytes. It opens no library.
class MachineDigest {
 public:
  MachineDigest() = default;
  explicit MachineDigest(const render::Choice& choice);

  const Digest& for_picture(bool has_shaders) const { return has_shaders ? with_shaders_ : without_shaders_; }

 private:
  Digest with_shaders_;
  Digest without_shaders_;
};

}  // namespace offstage::jobs
