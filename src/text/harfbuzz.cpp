#include "text/harfbuzz.hpp"

namespace offstage::text {

const HarfBuzz& harfbuzz() {
  static const HarfBuzz functions;
  return functions;
}

}  // namespace offstage::text
